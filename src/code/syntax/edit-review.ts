import { isScript, type Problem, type TextEdit } from '../../protocol/code'
import { causedBy } from '../problem'
import { syntaxProblems } from './syntax'

export interface EditReview {
  problems: Problem[]
  /** The scripts in which nothing but comments changed. */
  sameCode: string[]
}

/** Judges edits by their text alone, so it needs no grant and need not wait until they are stored. */
export function createEditReviewer() {
  let script: Promise<typeof import('./script')> | undefined

  async function reviewEdits(edits: TextEdit[]): Promise<EditReview> {
    const review: EditReview = { problems: [], sameCode: [] }
    for (const { path, before, after: text } of edits) {
      if (text === undefined) continue
      const verdict = isScript(path)
        ? (await (script ??= import('./script'))).reviewEdit(path, before ?? '', text)
        : 'suspect'
      if (verdict === 'comments' && before !== undefined) review.sameCode.push(path)
      const problems = verdict === 'suspect' ? await syntaxProblems({ path, text }) : []
      if (problems.length === 0) continue
      const known = before === undefined ? [] : await syntaxProblems({ path, text: before })
      review.problems.push(...causedBy({ problems: known, text: before ?? '' }, { problems, text }))
    }
    return review
  }

  return {
    reviewEdits,

    /** Loads and exercises the parser, so that a turn's first edit does not wait for it. */
    async warmUp(): Promise<void> {
      const before =
        '/** A sample. */\nexport function twice<T>(item: T): T[] {\n  return [item, item]\n}\n'.repeat(20)
      await reviewEdits([{ path: 'sample.ts', before, after: `// Edited.\n${before}` }])
    },
  }
}

export type EditReviewer = ReturnType<typeof createEditReviewer>
