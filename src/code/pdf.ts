import { extractText } from 'unpdf'
import { messageOf } from '../fs/text'

export async function pdfText(bytes: Uint8Array): Promise<string> {
  const { text: pages } = await extractText(bytes.slice()).catch((cause: unknown) => {
    throw new Error(`The PDF cannot be read: ${messageOf(cause)}`, { cause })
  })
  if (pages.every((page) => page.trim() === '')) throw new Error('The PDF holds no text. It may be a scan.')
  return pages.map((page, at) => `[Page ${at + 1} of ${pages.length}]\n${page}`).join('\n\n')
}
