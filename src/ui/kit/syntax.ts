// This pulls in CodeMirror's core. Outside the editor, reach it through `Code` or a dynamic import.
import { LanguageDescription, type LanguageSupport } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import type { Parser, Tree } from '@lezer/common'
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight'
import { basename } from '../../fs/path'
import { inOwnTask, SLICE_MS } from './slices'
import './syntax.css'

/** A file's path, or the word after a Markdown fence. */
export type LanguageHint = { path: string } | { fence: string }

export interface Token {
  text: string
  class: string
}

/** Longer code stays plain, since drawing its tokens would stall the page. */
const MAX_HIGHLIGHTED = 30_000

/** Short code can be slow too: a few kilobytes of ambiguous C++ take seconds. */
const MAX_PARSE_MS = 200

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.processingInstruction], class: 'syntax-keyword' },
  { tag: [tags.string, tags.regexp, tags.monospace, tags.attributeValue], class: 'syntax-string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape, tags.color], class: 'syntax-number' },
  { tag: [tags.comment, tags.meta, tags.quote], class: 'syntax-comment' },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.link, tags.url],
    class: 'syntax-function',
  },
  { tag: [tags.typeName, tags.className, tags.namespace], class: 'syntax-type' },
  { tag: [tags.propertyName, tags.labelName], class: 'syntax-property' },
  { tag: tags.inserted, class: 'syntax-added' },
  { tag: tags.deleted, class: 'syntax-removed' },
  { tag: tags.heading, class: 'syntax-function syntax-strong' },
  { tag: tags.strong, class: 'syntax-strong' },
  { tag: tags.emphasis, class: 'syntax-emphasis' },
])

function findLanguage(hint: LanguageHint): LanguageDescription | null {
  if ('fence' in hint) {
    const named = LanguageDescription.matchLanguageName(languages, hint.fence, false)
    return named ?? findLanguage({ path: `code.${hint.fence}` })
  }
  const name = basename(hint.path)
  return (
    LanguageDescription.matchFilename(languages, name) ??
    LanguageDescription.matchFilename(languages, name.toLowerCase())
  )
}

export const loadLanguage = async (hint: LanguageHint): Promise<LanguageSupport | undefined> =>
  findLanguage(hint)?.load()

/** In slices, each in a task of its own, so that the page stays responsive meanwhile. */
async function parseInTime(parser: Parser, code: string): Promise<Tree | undefined> {
  const parse = parser.startParse(code)
  for (let spent = 0; spent < MAX_PARSE_MS;) {
    const start = performance.now()
    while (performance.now() - start < SLICE_MS) {
      const tree = parse.advance()
      if (tree) return tree
    }
    spent += performance.now() - start
    await new Promise<void>((next) => inOwnTask(next))
  }
  return undefined
}

/** The tokens of each line, or undefined for code that stays plain. */
export async function highlight(code: string, hint: LanguageHint): Promise<Token[][] | undefined> {
  const support = code.length <= MAX_HIGHLIGHTED ? await loadLanguage(hint) : undefined
  const tree = support && (await parseInTime(support.language.parser, code))
  if (!tree) return undefined
  const lines: Token[][] = [[]]
  highlightCode(
    code,
    tree,
    highlighter,
    (text, classes) => lines.at(-1)!.push({ text, class: classes }),
    () => lines.push([]),
  )
  return lines
}
