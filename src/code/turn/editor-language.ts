import { isScript, type EditorLanguage } from '../../protocol/code'
import type { Workers } from './threads'

export const editorLanguage = ({ syntax, language }: Workers): EditorLanguage => ({
  problems: (file) =>
    isScript(file.path)
      ? language((jobs, grant) => jobs.problems(grant, file))
      : syntax((jobs, grant) => jobs.problems(grant, file)),
  completions: (cursor) => language((jobs, grant) => jobs.completions(grant, cursor)),
  hover: (cursor) => language((jobs, grant) => jobs.hover(grant, cursor)),
  definition: (cursor) => language((jobs, grant) => jobs.definition(grant, cursor)),
})
