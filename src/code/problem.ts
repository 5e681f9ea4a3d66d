import type { Problem } from '../protocol/code'

export type Fault = Pick<Problem, 'from' | 'to' | 'message'>

/** A flood of errors says no more than its start. */
const MAX_PER_FILE = 200

export function locate(path: string, text: string, faults: readonly Fault[]): Problem[] {
  let line = 1
  let lineStart = 0
  return faults
    .toSorted((a, b) => a.from - b.from)
    .slice(0, MAX_PER_FILE)
    .map((fault) => {
      for (let end; (end = text.indexOf('\n', lineStart)) >= 0 && end < fault.from; line++)
        lineStart = end + 1
      return { path, line, column: fault.from - lineStart + 1, ...fault }
    })
}

/** What an edit added. An edit moves lines, so problems are told apart by what they say and what they are on. */
export function causedBy(
  before: { problems: Problem[]; text: string },
  after: { problems: Problem[]; text: string },
): Problem[] {
  const lineOf = (text: string) => {
    const lines = text.split('\n')
    return (problem: Problem) => lines[problem.line - 1]?.trim()
  }
  const [lineBefore, lineAfter] = [lineOf(before.text), lineOf(after.text)]
  const old = new Set(before.problems)
  const takeOld = (isSame: (problem: Problem) => boolean) => old.delete([...old].find(isSame)!)
  return after.problems
    .filter((it) => !takeOld((was) => was.message === it.message && lineBefore(was) === lineAfter(it)))
    .filter((it) => !takeOld((was) => was.message === it.message))
}

/** For parsers that know where they lost their way, but not why. */
export function unexpected(text: string, from: number, to: number): Fault {
  const near = /\S[^\n]{0,29}/.exec(text.slice(from, from + 2000))?.[0]
  const lineEnd = text.indexOf('\n', from)
  return {
    from,
    to: lineEnd < 0 ? to : Math.min(to, lineEnd),
    message: near ? `Syntax error at ${JSON.stringify(near)}.` : 'Syntax error: the file ends too early.',
  }
}
