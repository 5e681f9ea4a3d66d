import type { Change } from '../../fs/change'
import type { Entry } from '../../fs/entry'
import { isBinary, plainText } from '../../fs/text'
import type { Access } from '../../protocol/files'

const MAX_DIFFED_BYTES = 2_000_000

/** Undefined for what is binary or too large to compare. */
export const diffableText = (bytes: Uint8Array): string | undefined =>
  bytes.length > MAX_DIFFED_BYTES || isBinary(bytes) ? undefined : plainText(bytes)

export async function storedText(
  files: Access['files'],
  entry: Entry | undefined,
): Promise<string | undefined> {
  if (!entry) return ''
  if (entry.mode === 'folder' || entry.size > MAX_DIFFED_BYTES) return undefined
  return diffableText((await files.blobs([entry.hash]))[0]!)
}

export interface Texts {
  before: string
  after: string
}

export const bothTexts = (before: string | undefined, after: string | undefined): Texts | undefined =>
  before === undefined || after === undefined ? undefined : { before, after }

export const textsOf = async (
  files: Access['files'],
  { before, after }: Change,
): Promise<Texts | undefined> =>
  bothTexts(...(await Promise.all([storedText(files, before), storedText(files, after)])))
