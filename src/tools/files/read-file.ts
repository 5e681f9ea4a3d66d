import * as z from 'zod'
import { formatBytes } from '../../fs/limits'
import { extension } from '../../fs/path'
import { isBinary, plainText, plural } from '../../fs/text'
import type { CodeService } from '../../protocol/code'
import { defineTool, type ToolContext, type ToolOutput } from '../tool'
import { existingFile, followLinks } from './locate'
import { notebookText } from './notebook'
import { load, SEEN_IN_PART, type Loaded } from './proposal'

const PAGE = { lines: 2000, characters: 40_000, columns: 2000 }

const IMAGE_TYPES: Record<string, string> = {
  png: 'png',
  jpg: 'jpeg',
  jpeg: 'jpeg',
  gif: 'gif',
  webp: 'webp',
}
/** The smallest of the providers' limits, once it is in base64. */
const MAX_IMAGE_BYTES = 3.5 * 1024 * 1024

type Page = ToolOutput & { isPart?: boolean }

export const readFile = defineTool({
  name: 'read_file',
  description: `Read a file as numbered lines, up to ${PAGE.lines} at a time. Also reads images, PDFs and notebooks.`,
  input: z.object({
    path: z.string(),
    offset: z.int().min(0).optional().describe('First line, from 1'),
    limit: z.int().min(1).optional().describe('Number of lines'),
  }),
  needs: 'read',
  async run({ path: written, offset = 1, limit = PAGE.lines }, context) {
    const tree = await context.tree()
    const path = await followLinks(tree, written, context)
    const file = await load(existingFile(tree, path), context)
    const imageType = IMAGE_TYPES[extension(path)]
    const { isPart, ...output }: Page = imageType
      ? image(path, file.bytes, `image/${imageType}`)
      : page(await textOf(path, file, context), Math.max(1, offset), Math.min(limit, PAGE.lines))
    const isKnown = !isPart || context.seen(path) === file.entry.hash
    return { ...output, seen: { [path]: isKnown ? file.entry.hash : SEEN_IN_PART } }
  },
})

async function textOf(path: string, { entry, bytes }: Loaded, context: ToolContext): Promise<string> {
  if (extension(path) === 'pdf')
    return context.service<CodeService>('code').pdfText(entry.hash, context.signal)
  if (isBinary(bytes))
    throw new Error(`${path} (${formatBytes(entry.size)}) is binary, or text that is not UTF-8.`)
  return extension(path) === 'ipynb' ? notebookText(plainText(bytes)) : plainText(bytes)
}

function image(path: string, bytes: Uint8Array, mediaType: string): ToolOutput {
  const size = formatBytes(bytes.length)
  if (bytes.length > MAX_IMAGE_BYTES) {
    throw new Error(`${path} is ${size}; an image may be at most ${formatBytes(MAX_IMAGE_BYTES)}.`)
  }
  return { text: `${path} is attached.`, summary: size, images: [{ mediaType, base64: bytes.toBase64() }] }
}

function page(text: string, first: number, limit: number): Page {
  if (text === '') return { text: 'The file is empty.', summary: 'empty' }
  const lines = text.replace(/\n$/, '').split('\n')
  if (first > lines.length) throw new Error(`The file has only ${plural(lines.length, 'line')}.`)

  const shown: string[] = []
  let room = PAGE.characters
  let isClipped = false
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    const more = line.length - PAGE.columns
    isClipped ||= more > 0
    const clipped = more > 0 ? `${line.slice(0, PAGE.columns)}[… ${plural(more, 'more character')}]` : line
    shown.push(`${first + shown.length}\t${clipped.toWellFormed()}`)
    if ((room -= clipped.length + 6) < 0) break
  }
  const last = first + shown.length - 1
  if (last < lines.length)
    shown.push(`[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`)
  const isWhole = first === 1 && last === lines.length
  return {
    text: shown.join('\n'),
    summary: isWhole ? plural(last, 'line') : `lines ${first}–${last}`,
    isPart: !isWhole || isClipped,
  }
}
