import { Lexer, type Token } from 'marked'
import { withLineFeeds } from '../../../fs/text'

/** More text can still change the last block, and join it to the one before the gap above it. */
const OPEN_BLOCKS = 3

const MAX_PARAGRAPH = 5000

/** Emphasis takes quadratic time to lex, so a paragraph that no person would write stays literal. */
class BoundedLexer extends Lexer {
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= MAX_PARAGRAPH) return super.inlineTokens(source, tokens)
    tokens.push({ type: 'literal', raw: source })
    return tokens
  }
}

/** Lexes a text that grows, at the cost of its last blocks. The earlier ones keep their identity. */
export function createBlockLexer(): (markdown: string) => Token[] {
  let settled: Token[] = []
  let settledText = ''
  return (markdown) => {
    const text = withLineFeeds(markdown)
    if (!text.startsWith(settledText)) [settled, settledText] = [[], '']
    const rest = text.slice(settledText.length)
    const tokens = new BoundedLexer({ gfm: true, breaks: true }).lex(rest)
    const blocks = [...settled, ...tokens]
    const done = tokens.slice(0, -OPEN_BLOCKS)
    const doneText = done.map((token) => token.raw).join('')
    if (rest.startsWith(doneText)) [settled, settledText] = [[...settled, ...done], settledText + doneText]
    return blocks
  }
}
