import { isScript, type Problem, type TextEdit } from '../../protocol/code'
import { causedBy } from '../problem'
import { grammarOf } from './grammar'
import { syntaxProblems } from './syntax'

const SAMPLE =
  '/** A sample. */\nexport function twice<T>(item: T): T[] {\n  return [item, item]\n}\n'.repeat(20)

/** Judges edits by their text alone, so it needs no grant and need not wait until they are stored. */
export const editReviewer = {
  /** The syntax errors that the edits cause. */
  async reviewEdits(edits: TextEdit[]): Promise<Problem[]> {
    return (await Promise.all(edits.map(problemsCaused))).flat()
  },

  /** Loads and exercises the parser, so that a turn's first edit does not wait for it. */
  async warmUp(): Promise<void> {
    await problemsCaused({ path: 'sample.ts', after: SAMPLE })
  },
}

async function problemsCaused({ path, before, after: text }: TextEdit): Promise<Problem[]> {
  if (text === undefined) return []
  // A script that the small parser accepts need not wait for TypeScript's to load.
  if (isScript(path) && (await grammarOf(path))?.faults(text).length === 0) return []
  const problems = await syntaxProblems({ path, text })
  if (problems.length === 0 || before === undefined) return problems
  const known = await syntaxProblems({ path, text: before })
  return causedBy({ problems: known, text: before }, { problems, text })
}
