import { extension } from '../../fs/path'

/** A save copies the whole file, which past this size would be felt while typing. */
export const MAX_EDITED_BYTES = 8 * 1024 * 1024

const IMAGE_TYPES = new Map([
  ...['png', 'gif', 'webp', 'avif', 'bmp', 'apng', 'jpeg'].map((name) => [name, `image/${name}`] as const),
  ['jpg', 'image/jpeg'],
  ['ico', 'image/x-icon'],
  ['svg', 'image/svg+xml'],
])

export const imageType = (path: string): string | undefined => IMAGE_TYPES.get(extension(path))
