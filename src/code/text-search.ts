import picomatch from 'picomatch/posix'
import type { Entry } from '../fs/entry'
import { LineMatcher, type LineMatch } from '../fs/grep'
import { SearchableFiles } from '../fs/ignore'
import { messageOf } from '../fs/text'
import { TextCache } from '../fs/text-cache'
import { Mirror, type Access, type GrantApi } from '../protocol/files'
import { link, type Link } from '../protocol/rpc'
import type { GrepLine, GrepQuery, GrepResult, SearchWorker } from '../protocol/search'

const SHOWN_COLUMNS = 240

type Listing = readonly (readonly [path: string, entry: Entry])[]

export function createTextSearch(): SearchWorker {
  const mirror = new Mirror()
  const searchable = new SearchableFiles()
  const texts = new TextCache()
  let grant: Link<GrantApi> | undefined

  const files = (): Access['files'] => grant!.api.files
  const list = async (root?: string) => searchable.list(await mirror.sync(files()), files().blobs, root)

  async function load(listing: Listing): Promise<void> {
    await texts.load(
      listing.map(([, entry]) => entry),
      files().blobs,
    )
  }

  return {
    follow(access) {
      grant?.close()
      grant = link(access)
    },

    async preload() {
      const listing = await list()
      texts.prune(listing.map(([, entry]) => entry))
      await load(listing)
      // So that the code is compiled by the time of the first search.
      grepFiles(listing, texts, new LineMatcher('warm up'), { pattern: '', limit: 1 })
    },

    async grep(query) {
      const matcher = matcherFor(query)
      const listing = filterByGlob(await list(query.path), query.glob, query.path)
      await load(listing)
      return grepFiles(listing, texts, matcher, query)
    },

    glob: async (pattern) => filterByGlob(await list(), pattern).map(([path]) => path),
  }
}

function matcherFor({ pattern, ignoreCase }: GrepQuery): LineMatcher {
  // Models bring this flag from ripgrep.
  const bare = pattern.replace(/^\(\?i\)/, '')
  try {
    return new LineMatcher(bare, ignoreCase || bare !== pattern)
  } catch (error) {
    throw new Error(`${messageOf(error)}. To match one of ( ) [ ] { } . * + ? literally, put \\ before it.`, {
      cause: error,
    })
  }
}

/** A pattern without a slash matches a name at any depth, as in `.gitignore`. */
function filterByGlob(listing: Listing, glob: string | undefined, root = ''): Listing {
  if (!glob) return listing
  const matches = picomatch(glob.replace(/^\.?\//, ''), { dot: true, basename: !glob.includes('/') })
  return listing.filter(([path]) => matches(path) || (root !== '' && matches(path.slice(root.length + 1))))
}

function grepFiles(listing: Listing, texts: TextCache, matcher: LineMatcher, query: GrepQuery): GrepResult {
  const lines: GrepLine[] = []
  let room = query.limit
  const candidates = listing.filter((file) => matcher.mayMatch(texts.get(file[1].hash) ?? ''))
  // Built copies of the source would otherwise use up the limit before the source is reached.
  const ordered = [false, true].flatMap((built) => candidates.filter(([path]) => isBuilt(path) === built))
  for (const [path, { hash }] of ordered) {
    const text = texts.get(hash) ?? ''
    const matches: LineMatch[] = []
    for (const match of matcher.lines(text)) if (matches.push(match) > room) break
    if (matches.length === 0) continue
    lines.push(...withContext(path, text, matches.slice(0, room), query.context ?? 0))
    room -= matches.length
    if (room < 0) return { lines, more: true }
  }
  return { lines, more: false }
}

const isBuilt = (path: string): boolean => /^(dist|build|out)\/|\.(map|min\.js|min\.css)$/.test(path)

function withContext(path: string, text: string, matches: LineMatch[], context: number): GrepLine[] {
  const shown = new Map<number, GrepLine>()
  const all = context > 0 ? text.replace(/\n$/, '').split('\n') : []
  for (const match of matches) {
    const last = Math.min(all.length, match.line + context)
    for (let line = Math.max(1, match.line - context); line <= last; line++) {
      if (!shown.has(line)) shown.set(line, { path, line, ...clip(all[line - 1]!) })
    }
    shown.set(match.line, {
      path,
      line: match.line,
      ...clip(text.slice(match.lineStart, match.lineEnd), match),
    })
  }
  return [...shown.values()]
}

function clip(line: string, match?: LineMatch): Pick<GrepLine, 'text' | 'match'> {
  const from = line.length > SHOWN_COLUMNS ? Math.max(0, (match?.start ?? 0) - SHOWN_COLUMNS / 3) : 0
  const to = from + SHOWN_COLUMNS
  const lead = from > 0 ? '…' : ''
  const text = `${lead}${line.slice(from, to)}${to < line.length ? '…' : ''}`.toWellFormed()
  const shift = lead.length - from
  return match
    ? { text, match: { start: match.start + shift, end: Math.min(match.end, to) + shift } }
    : { text }
}
