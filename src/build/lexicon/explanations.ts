import { basename } from 'node:path'
import { identifiersIn, termsOf, wordsOf, type Term } from '../../code/retrieval/terms'

/** A sentence, and what a search for it should find. */
export interface Explanation {
  sentence: Term[]
  /** The rest of the comment or section that the sentence opens. */
  details: Term[]
  /** The first line of the code, a heading, or the words that are defined. */
  title: Term[]
  /** The rest of the code, and the file's name. */
  body: Term[]
}

const COMMENT = /^(\/\/|\/\*|\*)/
const BOILERPLATE = /copyright|licen[cs]e|eslint-|@ts-/i
const FIRST_SENTENCE = /^(?!@)[^]*?(\.\s|\n\n|\n@|$)/
const PROSE = /[a-z] [a-z]+ [a-z]/i
const LINES_EXPLAINED = { byDocComment: 25, byRemark: 6 }
const MAX_TERMS = { sentence: 24, details: 60, title: 24, body: 100 }

const wordTerms = (text: string, limit = Infinity): Term[] =>
  identifiersIn(text.slice(0, 2000).replace(/https?:\S+|<\/?\w+>|@\w+/g, ''))
    .flatMap(wordsOf)
    .flatMap((word) => (/^[a-z]+$/.test(word) ? termsOf(word) : []))
    .slice(0, limit)

function explanationOf(prose: string, title: string, body: string): Explanation[] {
  const [first = ''] = FIRST_SENTENCE.exec(prose) ?? []
  const sentence = wordTerms(first, MAX_TERMS.sentence)
  if (sentence.length < 3 || !PROSE.test(first) || BOILERPLATE.test(prose)) return []
  return [
    {
      sentence,
      details: wordTerms(prose.slice(first.length), MAX_TERMS.details),
      title: wordTerms(title, MAX_TERMS.title),
      body: wordTerms(body, MAX_TERMS.body),
    },
  ]
}

/** One for each section of Markdown, or for each comment that has code after it. */
export function explanationsIn(path: string, text: string): Explanation[] {
  const name = basename(path).replace(/\..*/, '')
  if (path.endsWith('.md')) {
    return text.split(/^(?=#+ )/m).flatMap((section) => {
      const [heading = '', ...rest] = section.split('\n')
      const prose = rest.join('\n').trim()
      return /^[A-Z]/.test(prose) ? explanationOf(prose, heading, name) : []
    })
  }
  const lines = text.split('\n').map((line) => line.trim())
  return lines.flatMap((line, start) => {
    if (!COMMENT.test(line) || COMMENT.test(lines[start - 1] ?? '')) return []
    let end = start
    while (COMMENT.test(lines[end] ?? '')) end++
    const comment = lines.slice(start, end).map((it) => it.replace(/^[/*]+\s*|\*\/$/g, ''))
    const size = line.startsWith('/**') ? LINES_EXPLAINED.byDocComment : LINES_EXPLAINED.byRemark
    const [title, ...body] = codeFrom(end, lines, size)
    return title ? explanationOf(comment.join('\n').trim(), title, [name, ...body].join('\n')) : []
  })
}

function codeFrom(start: number, lines: readonly string[], size: number): string[] {
  const code: string[] = []
  for (let at = start; at < lines.length && code.length < size && !lines[at]!.startsWith('/**'); at++) {
    if (lines[at] && !COMMENT.test(lines[at]!)) code.push(lines[at]!)
  }
  return code
}

/** A line of WordNet's data is `offset file type count word id word id … | definition; "example"`. */
export function definitionsIn(data: string): Explanation[] {
  return Array.from(
    data.matchAll(/^\d+ \d+ \w (\w+) (.*?) \| ([^"\n]*)/gm),
    ([, count, fields, definition]) => {
      const entries = fields!.split(' ', 2 * Number.parseInt(count!, 16))
      // Names and phrases are left out, and so are the ids between the words.
      const words = entries.flatMap((entry) => /^[a-z]{2,}(?=\(|$)/.exec(entry) ?? [])
      return { sentence: wordTerms(definition!), details: [], title: wordTerms(words.join(' ')), body: [] }
    },
  )
}
