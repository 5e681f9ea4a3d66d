import { hashBlob } from '../../fs/entry'
import { encodeText, plainText } from '../../fs/text'
import type { EmbeddingsEndpoint } from '../../protocol/embeddings'
import { createQueue, type GrantFiles } from '../grant-files'
import { textOf } from './analysis'
import type { IndexedFile } from './corpus'
import { fetchEmbeddings } from './embeddings-client'
import type { Hit } from './ranking'
import type { Shelf } from './store'

/** A direction, at a byte a dimension. */
export interface Vector {
  values: Int8Array
  norm: number
}

const MAX_CHUNKS = 20_000
const BATCH_CHUNKS = 64
/** Fits the 512 tokens of the smallest common models. */
const INPUT_LENGTH = 1500

function quantize(embedding: readonly number[]): Vector {
  const largest = Math.max(...embedding.map(Math.abs)) || 1
  const values = Int8Array.from(embedding, (value) => Math.round((127 * value) / largest))
  return { values, norm: Math.hypot(...values) || 1 }
}

function cosine(a: Vector, b: Vector): number {
  let product = 0
  for (let at = 0; at < a.values.length; at++) product += a.values[at]! * b.values[at]!
  return product / (a.norm * b.norm)
}

/** The files that get vectors: source first, and never what is generated. */
export function embeddable(files: readonly IndexedFile[]): IndexedFile[] {
  let chunks = 0
  return ['source', 'docs', 'test']
    .flatMap((role) => files.filter((file) => file.role === role && file.analysis.chunks.length > 0))
    .filter(({ analysis }) => (chunks += analysis.chunks.length) <= MAX_CHUNKS)
}

/** One model's vectors. They are stored by the hash of a chunk's text, so an edit sends only what it changed. */
export class Vectors {
  private readonly shelf: Shelf<Vector>
  private readonly stored: Promise<Map<string, Vector>>
  private readonly byFile = new WeakMap<IndexedFile, { key: string; vector: Vector }[]>()
  private readonly inTurn = createQueue()

  constructor(shelf: Shelf<Vector>) {
    this.shelf = shelf
    this.stored = shelf.all()
  }

  has(file: IndexedFile): boolean {
    return this.byFile.has(file)
  }

  complete(
    files: readonly IndexedFile[],
    grant: GrantFiles,
    endpoint: EmbeddingsEndpoint,
    signal: AbortSignal,
  ): Promise<void> {
    return this.inTurn(async () => {
      let batch: IndexedFile[] = []
      let chunks = 0
      const missing = files.filter((file) => !this.has(file))
      for (const file of missing) {
        batch.push(file)
        if ((chunks += file.analysis.chunks.length) < 4 * BATCH_CHUNKS && file !== missing.at(-1)) continue
        await this.add(batch, grant, endpoint, signal)
        ;[batch, chunks] = [[], 0]
      }
      if (missing.length > 0) await this.forgetAllBut(files)
    })
  }

  async nearest(
    query: string,
    files: readonly IndexedFile[],
    endpoint: EmbeddingsEndpoint,
    signal: AbortSignal,
  ): Promise<Hit[]> {
    const [embedding] = await fetchEmbeddings(endpoint, [query.slice(0, INPUT_LENGTH).toWellFormed()], signal)
    const asked = quantize(embedding!)
    const hits = files.flatMap((file) => {
      const scores = (this.byFile.get(file) ?? []).map(({ vector }) => cosine(asked, vector))
      const score = Math.max(...scores)
      return score > 0 ? [{ file, chunk: scores.indexOf(score), score, coverage: 0 }] : []
    })
    return hits.sort((a, b) => b.score - a.score)
  }

  private async add(
    files: IndexedFile[],
    grant: GrantFiles,
    endpoint: EmbeddingsEndpoint,
    signal: AbortSignal,
  ): Promise<void> {
    const [stored, blobs] = await Promise.all([
      this.stored,
      grant.blobs(files.map(({ entry }) => entry.hash)),
    ])
    const unknown = new Map<string, string>()
    const keys = await Promise.all(
      files.map(({ path, analysis }, at) => {
        const lines = plainText(blobs[at]!).split('\n')
        return Promise.all(
          analysis.chunks.map(async (chunk) => {
            const text = `${path}\n${textOf(chunk, lines)}`.slice(0, INPUT_LENGTH).toWellFormed()
            const key = await hashBlob(encodeText(`${endpoint.url}\n${endpoint.model}\n${text}`))
            if (!stored.has(key)) unknown.set(key, text)
            return key
          }),
        )
      }),
    )
    for (const waiting = [...unknown]; waiting.length > 0;) {
      const batch = waiting.splice(0, BATCH_CHUNKS)
      const embeddings = await fetchEmbeddings(
        endpoint,
        batch.map(([, text]) => text),
        signal,
      )
      const added = new Map(batch.map(([key], at) => [key, quantize(embeddings[at]!)]))
      added.forEach((vector, key) => stored.set(key, vector))
      await this.shelf.put(added)
    }
    files.forEach((file, at) =>
      this.byFile.set(
        file,
        keys[at]!.map((key) => ({ key, vector: stored.get(key)! })),
      ),
    )
  }

  private async forgetAllBut(files: readonly IndexedFile[]): Promise<void> {
    const stored = await this.stored
    const kept = new Set(files.flatMap((file) => this.byFile.get(file)!.map(({ key }) => key)))
    if (stored.size < 2 * kept.size + 1000) return
    for (const key of stored.keys()) if (!kept.has(key)) stored.delete(key)
    await this.shelf.keepOnly(kept)
  }
}
