import type { Image } from '../../../chat/entry'

/** In pixels. Providers scale anything larger down themselves. */
const LONGEST_SIDE = 1568
const MAX_PNG_BYTES = 1_000_000
const MAX_FILE_BYTES = 50_000_000

export const MAX_IMAGES = 8

export const imageUrl = (image: Image): string => `data:${image.mediaType};base64,${image.base64}`

/** Always encodes afresh, which also leaves a photo's location and other metadata behind. */
export async function readImage(file: File): Promise<Image> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is larger than 50 MB.`)
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      `${file.name} is not an image that this browser can read. To attach a project file, type @.`,
    )
  })
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height))
  const scaled = (side: number) => Math.max(1, Math.round(side * scale))
  const canvas = new OffscreenCanvas(scaled(bitmap.width), scaled(bitmap.height))
  const context = canvas.getContext('2d')!
  context.imageSmoothingQuality = 'high'
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height)
  bitmap.close()

  // PNG keeps the text in a screenshot sharp.
  let blob = await canvas.convertToBlob({ type: 'image/png' })
  if (blob.size > MAX_PNG_BYTES) {
    // JPEG would turn what is transparent black.
    context.globalCompositeOperation = 'destination-over'
    context.fillStyle = 'white'
    context.fillRect(0, 0, canvas.width, canvas.height)
    blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 })
  }
  return { mediaType: blob.type, base64: new Uint8Array(await blob.arrayBuffer()).toBase64() }
}
