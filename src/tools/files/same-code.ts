import jsTokens from 'js-tokens'

/** Comments that the type checker reads. In JavaScript, that is all of JSDoc. */
const DIRECTIVE = { typed: /@ts-|@jsx|<reference/, untyped: /@|<reference/ }

/** Whether two versions of a script differ only in comments and spacing. Tokens tell, with no parse. */
export function isSameCode(path: string, before: string, after: string): boolean {
  const old = codeIn(path, before)
  return codeIn(path, after).every((token) => token === old.next().value) && old.next().done === true
}

/** Each token behind the gap before it. A gap is a line end if it spans one, since that can end a statement. */
function* codeIn(path: string, text: string): Generator<string> {
  const directive = /\.([cm]?ts|tsx)$/i.test(path) ? DIRECTIVE.typed : DIRECTIVE.untyped
  const options = { jsx: !/\.[cm]?ts$/i.test(path) }
  let gap = '\n'
  for (const token of jsTokens(text, options)) {
    const { type, value } = token
    const isComment = type === 'SingleLineComment' || (type === 'MultiLineComment' && token.closed)
    if (isComment ? !directive.test(value) : type === 'WhiteSpace' || type === 'LineTerminatorSequence') {
      gap = gap === '\n' || value.includes('\n') ? '\n' : ' '
    } else {
      yield gap + value
      gap = ''
    }
  }
}
