export interface Place {
  path: string
  line?: number
}

/** The address, if it is one that a reply may link to. */
export function safeUrl(href: string): string | undefined {
  const url = URL.parse(href)
  return url && ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url.href : undefined
}

/** Reads `src/a.ts`, `./src/a.ts:12`, `src/a.ts:12:4`, `src/a.ts:12-20` and `src/a.ts#L12`. */
export function parsePlace(text: string): Place {
  const position = /(?::|#L)(\d+)(?:[:–-]L?\d+)?$/.exec(text)
  const path = text.slice(0, position?.index).replace(/^\.?\//, '')
  return position ? { path, line: Number(position[1]) } : { path }
}

/** Splits prose so that every second piece is a word that may name a file: it has a dot or a line number. */
export function splitAtPlaces(text: string): string[] {
  const pieces: string[] = []
  let end = 0
  for (const { 0: run, index } of text.matchAll(/[\p{L}\p{M}\d_@$+./:#-]{1,300}/gu)) {
    const word = run.replace(/[.:#-]+$/, '')
    if (!/\.\p{L}|:\d/u.test(word)) continue
    pieces.push(text.slice(end, index), word)
    end = index + word.length
  }
  return [...pieces, text.slice(end)]
}
