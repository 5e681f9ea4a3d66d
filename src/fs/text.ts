const decoder = new TextDecoder()
const singleByteDecoder = new TextDecoder('latin1')
const encoder = new TextEncoder()

/** UTF-8, without its BOM. */
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes)

export const encodeText = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text)

/** A file that was converted twice has `\r\r\n`. */
export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/(?<!\r)\r+\n/g, '\n') : text

/** A file as people and models are shown it: no BOM, and `\n` for every line end. */
export const plainText = (bytes: Uint8Array): string => withLineFeeds(decodeText(bytes))

/** Git's test: a NUL in the first 8,000 bytes. */
export const isBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, 8000).includes(0)

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? noun : nouns}`

/** Keeps both ends of a long text, where headings and errors are. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text
  const half = Math.floor(limit / 2)
  const left = plural(text.length - 2 * half, 'character')
  return `${text.slice(0, half)}\n[… ${left} left out …]\n${text.slice(text.length - half)}`.toWellFormed()
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** One character for each byte, so that string offsets are byte offsets whatever the encoding. */
export const byteString = (bytes: Uint8Array): string => singleByteDecoder.decode(bytes)

/** Each line with its line end, and a key that is equal for equal bytes. */
export function byteLines(bytes: Uint8Array): { key: string; bytes: Uint8Array }[] {
  const keys = byteString(bytes).match(/[^\n]*\n|[^\n]+/g) ?? []
  let end = 0
  return keys.map((key) => ({ key, bytes: bytes.subarray(end, (end += key.length)) }))
}
