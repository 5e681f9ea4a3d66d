/** The format of `.env` files. */
export function parseEnv(text: string): Record<string, string> {
  const assignment = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:(["'`])([^]*?)\2|([^#\r\n]*))/gm
  return Object.fromEntries(
    Array.from(text.matchAll(assignment), ([, name, quote, quoted, bare]) => [
      name,
      quote === '"' ? quoted!.replaceAll('\\n', '\n') : (quoted ?? bare!.trim()),
    ]),
  )
}
