// Left alone, each thread piles up 64 MB or more of dead buffers before it collects any.

const LARGE_BYTES = 64 * 1024
const PRESSURE = { bytes: 128 * 1024 * 1024, afterMs: 250 }

let nowhere: MessagePort | undefined
let isCollectionDue = false

/** Frees the whole buffer behind `bytes` now, and empties every view of it. */
export function release(bytes: ArrayBufferView): void {
  const buffer = bytes.buffer as ArrayBuffer
  if (buffer.byteLength < LARGE_BYTES) return void buffer.transfer(0)
  // Posting is slower, but also frees a buffer that a browser API has seen, to which Chromium holds on.
  if (!nowhere) {
    const { port1, port2 } = new MessageChannel()
    port2.close()
    nowhere = port1
  }
  nowhere.postMessage(undefined, [buffer])
}

/**
 * For garbage that cannot be released, such as the browser's own copy of what IndexedDB has read. Asking for a
 * large buffer starts a collection, and takes no memory as long as nothing is written to it.
 */
export function collectSoon(): void {
  if (isCollectionDue) return
  isCollectionDue = true
  setTimeout(() => {
    isCollectionDue = false
    return new ArrayBuffer(PRESSURE.bytes)
  }, PRESSURE.afterMs)
}
