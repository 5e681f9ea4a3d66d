/** RE2 runs in linear time. A pattern that backtracked would stall the one thread that saves files. */
export async function compilePattern(
  patterns: readonly string[],
  options: { syntax: 'basic' | 'extended' | 'fixed'; ignoresCase: boolean; wholeWords?: boolean },
): Promise<(text: string) => boolean> {
  const { RE2JS } = await import('re2js')
  const sources = patterns.map((pattern) => {
    if (options.syntax === 'fixed') return RE2JS.quote(pattern)
    return options.syntax === 'basic' ? extendedFromBasic(pattern) : pattern
  })
  const any = sources.map((source) => `(?:${source})`).join('|')
  const flags = RE2JS.MULTILINE | (options.ignoresCase ? RE2JS.CASE_INSENSITIVE : 0)
  const compiled = RE2JS.compile(options.wholeWords ? `(?:^|\\W)(?:${any})(?:\\W|$)` : any, flags)
  return (text) => compiled.test(text)
}

/** In a basic expression these characters are plain, and special after a backslash. */
const extendedFromBasic = (pattern: string): string =>
  pattern.replace(/\[\^?\]?[^\]]*\]|\\.|[+?|(){}]/g, (token) => {
    if (token.length === 1) return `\\${token}`
    return /^\\[+?|(){}]$/.test(token) ? token[1]! : /^\\[<>]$/.test(token) ? '\\b' : token
  })
