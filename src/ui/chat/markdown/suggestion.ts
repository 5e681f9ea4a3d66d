// A diff that a model suggests in Ask. Models miscount lines, so hunks are placed by their text.
import type { Write } from '../../../fs/change'
import { rewriteText } from '../../../fs/edit'
import { workingPath } from '../../../fs/path'
import { isBinary, plainText, withLineFeeds } from '../../../fs/text'
import type { Access } from '../../../protocol/files'

export interface SuggestedFile {
  path: string
  action: 'create' | 'change' | 'delete'
  hunks: Hunk[]
}

type Side = 'before' | 'after'

interface Hunk {
  /** From 1, if its header says. */
  line: number | undefined
  before: string[]
  after: string[]
  /** The sides on which the hunk's last line has no line end. */
  unended: Set<Side>
}

const NO_FILE = '/dev/null'
const GIT_HEADER = /^(diff --git|index \w+\.\.|(new|deleted) file mode)/

/** Empty if the text is not a diff that can be applied as it stands, such as one that names no file. */
export function parseSuggestion(diff: string): SuggestedFile[] {
  const files: SuggestedFile[] = []
  const lines = withLineFeeds(diff).replace(/\n+$/, '').split('\n')
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!
    const hunks = files.at(-1)?.hunks
    if (line.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ')) {
      const [from, to] = [headerPath(line), headerPath(lines[++index]!)]
      const action = from === NO_FILE ? 'create' : to === NO_FILE ? 'delete' : 'change'
      if (action === 'change' && from !== to) return []
      files.push({ path: action === 'delete' ? from : to, action, hunks: [] })
    } else if (hunks && line.startsWith('@@')) {
      hunks.push(emptyHunk(Number(/^@@ -(\d+)/.exec(line)?.[1]) || undefined))
    } else if (line.startsWith('\\')) {
      for (const side of sidesOf(lines[index - 1] ?? '')) hunks?.at(-1)?.unended.add(side)
    } else if (hunks && !GIT_HEADER.test(line)) {
      if (!/^([ +-]|$)/.test(line)) return []
      if (hunks.length === 0) hunks.push(emptyHunk(undefined))
      for (const side of sidesOf(line)) hunks.at(-1)![side].push(line.slice(1))
    }
  }
  return files
}

const emptyHunk = (line: number | undefined): Hunk => ({ line, before: [], after: [], unended: new Set() })

const sidesOf = (line: string): Side[] =>
  line.startsWith('+') ? ['after'] : line.startsWith('-') ? ['before'] : ['before', 'after']

const headerPath = (header: string): string =>
  header
    .slice(4)
    .split('\t')[0]!
    .trim()
    .replace(/^[ab]\//, '')

/** All of the files, or none. */
export async function applySuggestion(suggested: SuggestedFile[], files: Access['files']): Promise<void> {
  const byPath = Map.groupBy(suggested, (file) => workingPath(file.path))
  const writes = Array.from(byPath, async ([path, parts]): Promise<Write> => {
    const current = await files.read(path)
    const file = { ...parts[0]!, path, hunks: parts.flatMap((part) => part.hunks) }
    return { path, content: patched(file, current?.bytes), expect: current?.entry.hash ?? null }
  })
  await files.apply(await Promise.all(writes))
}

/** The file's new bytes, or `null` to delete it. */
export function patched(file: SuggestedFile, current: Uint8Array | undefined): Uint8Array | null {
  if (file.action === 'create' && current) throw new Error(`${file.path} already exists.`)
  if (file.action !== 'create' && !current) throw new Error(`${file.path} does not exist.`)
  const bytes = current ?? new Uint8Array()
  if (isBinary(bytes)) throw new Error(`${file.path} is not a text file.`)
  let lines = plainText(bytes).split('\n')
  let growth = 0
  for (const hunk of file.hunks) {
    const start = locate(hunk, lines, growth, file.path)
    lines = [...lines.slice(0, start), ...hunk.after, ...lines.slice(start + hunk.before.length)]
    if (hunk.unended.has('before') && lines.at(-1) !== '') lines.push('')
    if (hunk.unended.has('after') && lines.at(-1) === '') lines.pop()
    growth += hunk.after.length - hunk.before.length
  }
  if (file.action !== 'delete') return rewriteText(bytes, lines.join('\n'))
  if (file.hunks.length > 0 && lines.some(Boolean))
    throw new Error(`${file.path} holds more than this diff shows, so it was not deleted.`)
  return null
}

function locate(hunk: Hunk, lines: string[], growth: number, path: string): number {
  const isAt = (wanted: string[], start: number) =>
    wanted.every((line, offset) => lines[start + offset]?.normalize() === line.normalize())
  const starts = [...lines.keys()].filter((start) => isAt(hunk.before, start))
  if (starts.length === 0) throw new Error(`${path} does not hold the lines that this diff changes.`)
  const stated = hunk.before.length > 0 && hunk.line ? hunk.line - 1 + growth : undefined
  const start = starts.length === 1 ? starts[0] : starts.find((it) => it === stated)
  if (start === undefined) throw new Error(`This diff fits more than one place in ${path}.`)
  const added = hunk.after.length - hunk.before.length
  if (added > 0 && (isAt(hunk.after, start) || isAt(hunk.after, start - added)))
    throw new Error(`${path} already has this change.`)
  return start
}
