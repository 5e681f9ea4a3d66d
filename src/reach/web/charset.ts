/** How far into a page a browser looks for its `<meta charset>`. */
const PRESCAN_BYTES = 1024

const MARKS = [
  ['\xef\xbb\xbf', 'utf-8'],
  ['\xff\xfe', 'utf-16le'],
  ['\xfe\xff', 'utf-16be'],
] as const

/** As a browser would: by the byte order mark, else the header, else the page's own word, else as UTF-8. */
export function decodePage(bytes: Uint8Array, contentType: string): string {
  const start = String.fromCharCode(...bytes.subarray(0, PRESCAN_BYTES))
  const labels = [
    MARKS.find(([mark]) => start.startsWith(mark))?.[1],
    /charset=["']?([\w-]+)/i.exec(contentType)?.[1],
    /html/i.test(contentType)
      ? /<meta\s[^>]*charset\s*=\s*["']?(?!utf-16)([\w-]+)/i.exec(start)?.[1]
      : undefined,
  ]
  for (const label of labels.filter(Boolean)) {
    try {
      return new TextDecoder(label).decode(bytes)
    } catch {
      // No encoding has that name.
    }
  }
  return new TextDecoder().decode(bytes)
}
