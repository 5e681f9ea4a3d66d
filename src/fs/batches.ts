const LIMITS = { files: 256, bytes: 1024 * 1024 }

/** Cuts a list where a part has reached either limit, so that work on a project holds little of it at once. */
export function* inBatches<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = []
  let bytes = 0
  for (const item of items) {
    bytes += sizeOf(item)
    if (batch.push(item) < LIMITS.files && bytes < LIMITS.bytes) continue
    yield batch
    ;[batch, bytes] = [[], 0]
  }
  if (batch.length > 0) yield batch
}
