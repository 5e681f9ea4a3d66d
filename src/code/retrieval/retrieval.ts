import { collectSoon } from '../../fs/release'
import { messageOf, plainText } from '../../fs/text'
import type { CodeMatches } from '../../protocol/code'
import type { EmbeddingsEndpoint } from '../../protocol/embeddings'
import type { GrantFiles } from '../grant-files'
import { within } from '../time-limit'
import { Corpus, type IndexedFile } from './corpus'
import { excerptOf } from './excerpt'
import { Holders } from './holders'
import { Lexicon } from './lexicon'
import { parseQuery } from './query'
import { fuse, rank, type Hit } from './ranking'
import { repositoryMap } from './repository-map'
import { openShelves } from './store'
import { embeddable, Vectors } from './vectors'

export interface SearchRequest {
  query: string
  limit: number
  excerptLines: number
  /** `waitMs` is how long the search may wait for the endpoint before it goes by keywords alone. */
  vectors?: { endpoint: EmbeddingsEndpoint; waitMs: number }
}

/** A strong match holds this much of the query, and scores this share of the best one. */
const STRONG = { coverage: 0.4, score: 0.8 }

const SAMPLE_QUERIES = [
  'read the options and check each value',
  'create an object, and return its name and type',
  'handle an error when a request fails',
  'add an item to the list, or remove it',
]

/** The jobs of one project's index worker. */
export function createRetrieval(project: string, loadLexicon: () => Promise<ArrayBuffer>) {
  const shelf = openShelves(project)
  const corpus = new Corpus(shelf('analyses'))
  let lexicon: Lexicon | undefined
  let holders: Holders | undefined
  let model: { id: string; vectors: Vectors } | undefined
  let lastMap: { of: Holders; budget: number; text: string } | undefined

  async function follow(grant: GrantFiles): Promise<Holders> {
    const files = await corpus.follow(grant)
    if (holders?.files !== files) holders = new Holders(files, holders)
    return holders
  }

  function vectorsFor({ url, model: name }: EmbeddingsEndpoint): Vectors {
    const id = `${url} ${name}`
    if (model?.id !== id) model = { id, vectors: new Vectors(shelf('vectors')) }
    return model.vectors
  }

  async function byMeaning(
    query: string,
    files: readonly IndexedFile[],
    { endpoint, waitMs }: NonNullable<SearchRequest['vectors']>,
  ): Promise<{ hits?: Hit[]; caveat?: string }> {
    const vectors = vectorsFor(endpoint)
    const wanted = embeddable(files)
    // Were only some files ranked twice, they would push out better ones that have no vectors yet.
    const ready = wanted.filter((file) => vectors.has(file)).length
    if (ready < 0.9 * wanted.length)
      return { caveat: `embeddings are ready for ${ready} of ${wanted.length} files.` }
    const request = new AbortController()
    try {
      const hits = await within(waitMs, vectors.nearest(query, wanted, endpoint, request.signal))
      return hits ? { hits } : { caveat: 'the embeddings endpoint was slow.' }
    } catch (error) {
      return { caveat: messageOf(error) }
    } finally {
      request.abort()
    }
  }

  return {
    /** Brings the index up to date, and says how many files it holds. */
    async follow(grant: GrantFiles): Promise<number> {
      const { files } = await follow(grant)
      // This thread now goes idle, and would keep what indexing has left behind.
      collectSoon()
      return files.length
    },

    /** Loads the lexicon and exercises the ranking, so that the first searches need not wait for either. */
    async warmUp(grant: GrantFiles): Promise<void> {
      lexicon ??= new Lexicon(await loadLexicon())
      const current = await follow(grant)
      for (const query of SAMPLE_QUERIES) rank(current, parseQuery(query, lexicon), lexicon)
    },

    async embed(grant: GrantFiles, endpoint: EmbeddingsEndpoint, signal: AbortSignal): Promise<void> {
      await vectorsFor(endpoint).complete(embeddable(await corpus.follow(grant)), grant, endpoint, signal)
    },

    async search(
      grant: GrantFiles,
      { query, limit, excerptLines, vectors }: SearchRequest,
    ): Promise<CodeMatches> {
      lexicon ??= new Lexicon(await loadLexicon())
      const current = await follow(grant)
      const parsed = parseQuery(query, lexicon)
      const { hits: byWords, weights } = rank(current, parsed, lexicon)
      // One word alone, such as "hi" or "commit", is talk and not a search.
      const isSpecific = parsed.concepts.filter(({ isAsked }) => isAsked).length > 1
      const { hits: near, caveat } = vectors ? await byMeaning(query, current.files, vectors) : {}
      const hits = (near ? fuse([byWords, near]) : byWords).slice(0, limit)
      const blobs = await grant.blobs(hits.map(({ file }) => file.entry.hash))
      const matches = hits.map(({ file, chunk, score, coverage }, at) => {
        const { fromLine, toLine, symbols } = file.analysis.chunks[chunk]!
        const lines = plainText(blobs[at]!).split('\n', toLine)
        return {
          path: file.path,
          fromLine,
          toLine,
          symbols,
          excerpt: excerptOf({ fromLine, toLine, symbols }, lines, weights, excerptLines),
          strong: isSpecific && coverage >= STRONG.coverage && score >= STRONG.score * hits[0]!.score,
        }
      })
      return { matches, caveat }
    },

    async map(grant: GrantFiles, budget: number): Promise<string> {
      const current = await follow(grant)
      if (lastMap?.of !== current || lastMap.budget !== budget) {
        lastMap = { of: current, budget, text: repositoryMap(current, budget) }
      }
      return lastMap.text
    },
  }
}

export type Retrieval = ReturnType<typeof createRetrieval>
