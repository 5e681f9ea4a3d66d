export type Dialect = 'basic' | 'extended' | 'fixed' | 'perl'

const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  xdigit: '0-9a-fA-F',
  space: String.raw`\s`,
  blank: String.raw` \t`,
  punct: '!-/:-@[-`{-~',
}

/** A bracket expression, an escape, or one character. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gs

/** The source of the JavaScript regular expression that means what a grep pattern does. */
export function toJavaScript(pattern: string, dialect: Dialect): string {
  if (dialect === 'fixed') return pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  if (dialect === 'perl') return withNamedClasses(pattern)
  const tokens: string[] = pattern.match(TOKEN) ?? []
  return tokens
    .map((token, index) => {
      if (token.length > 2 && token.startsWith('[')) {
        return withNamedClasses(token.replaceAll('\\', '\\\\').replace(/^(\[\^?)\]/, '$1\\]'))
      }
      if (token === '\\<' || token === '\\>') return String.raw`\b`
      return dialect === 'basic' ? fromBasic(token, tokens[index - 1], tokens[index + 1]) : token
    })
    .join('')
}

const withNamedClasses = (pattern: string): string =>
  pattern.replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole)

/** A basic pattern escapes its operators, and has anchors only at the ends of a branch. */
function fromBasic(token: string, previous = '\\(', next = '\\)'): string {
  if (/^\\[(){}|+?]$/.test(token)) return token.slice(1)
  const startsBranch = previous === '\\(' || previous === '\\|'
  const isLiteral =
    /^[(){}|+?]$/.test(token) ||
    (token === '^' && !startsBranch) ||
    (token === '$' && next !== '\\)' && next !== '\\|') ||
    (token === '*' && (startsBranch || previous === '^'))
  return isLiteral ? `\\${token}` : token
}
