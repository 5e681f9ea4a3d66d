import { inBatches } from '../../fs/batches'
import type { Entry } from '../../fs/entry'
import { SearchableFiles } from '../../fs/ignore'
import { basename, dirname } from '../../fs/path'
import { release } from '../../fs/release'
import { isSecretPath } from '../../fs/secrets'
import { isBinary, plainText } from '../../fs/text'
import { Mirror } from '../../protocol/files'
import { createQueue, type GrantFiles } from '../grant-files'
import { analyse, shareBuffer, type Analysis } from './analysis'
import type { Shelf } from './store'
import { termsIn } from './scan'
import type { Term } from './terms'

export interface IndexedFile {
  path: string
  entry: Entry
  /** Equal for files whose analysis is. */
  key: string
  role: Role
  nameTerms: Term[]
  folderTerms: Term[]
  analysis: Analysis
}

export type Role = 'source' | 'docs' | 'test' | 'generated'

const MAX_FILE_BYTES = 1024 * 1024
const NEVER_INDEXED =
  /(\.(map|lock|snap|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|wasm|zip|tsbuildinfo|min\.(js|css))|-lock\.(json|yaml)|(^|\/)go\.sum)$/i

/** Secret files stay out even where a grant shows them: matches are sent along unasked. */
const isIndexed = (path: string, { mode, size }: Entry): boolean =>
  mode !== 'symlink' && size <= MAX_FILE_BYTES && !NEVER_INDEXED.test(path) && !isSecretPath(path)

const isMarkdown = (path: string): boolean => /\.mdx?$/i.test(path)

function roleOf(path: string): Role {
  if (
    /^(?!src\/)(.*\/)?(dist|build|out|vendor|coverage|target)\/|(^|\/)(change(log|s)|licen[cs]e)(\.md|\.txt)?$/i.test(
      path,
    )
  ) {
    return 'generated'
  }
  if (/(^|\/)(tests?|specs?|__tests__|e2e|fixtures)\/|[._](test|spec)\.\w+$|(^|\/)test_/i.test(path))
    return 'test'
  // Type declarations describe code that is elsewhere, as docs do.
  return /\.(mdx?|txt|rst|d\.[cm]?ts)$/i.test(path) ? 'docs' : 'source'
}

/** The analysed files of whichever grant asks. Only content that it has never met is read. */
export class Corpus {
  private readonly mirror = new Mirror()
  private readonly searchable = new SearchableFiles()
  private readonly inTurn = createQueue()
  private readonly shelf: Shelf<Analysis>
  private analyses: Map<string, Analysis> | undefined
  private last = { listed: [] as readonly unknown[], files: [] as IndexedFile[] }
  private readonly byPath = new Map<string, IndexedFile>()

  constructor(shelf: Shelf<Analysis>) {
    this.shelf = shelf
  }

  /** Sorted by path. The same array comes back while nothing has changed. */
  follow(grant: GrantFiles): Promise<readonly IndexedFile[]> {
    return this.inTurn(async () => {
      const listed = await this.searchable.list(await this.mirror.sync(grant), grant.blobs)
      if (listed === this.last.listed) return this.last.files

      const isKnown = (path: string, { hash }: Entry) => this.byPath.get(path)?.entry.hash === hash
      const fresh = listed.filter(([path, entry]) => !isKnown(path, entry) && isIndexed(path, entry))
      for (const batch of inBatches(fresh, ([, { size }]) => size)) await this.add(batch, grant)

      const files = listed
        .filter(([path, entry]) => isKnown(path, entry))
        .map(([path]) => this.byPath.get(path)!)
      this.last = { listed, files }
      this.forgetAllBut(files)
      return files
    })
  }

  private async add(listed: (readonly [string, Entry])[], grant: GrantFiles): Promise<void> {
    const analyses = (this.analyses ??= await this.shelf.all())
    const files = listed.map(([path, entry]) => ({
      path,
      entry,
      key: entry.hash + (isMarkdown(path) ? '.md' : ''),
    }))
    const unmet = [...new Map(files.map((file) => [file.key, file])).values()].filter(
      ({ key }) => !analyses.has(key),
    )
    const blobs = unmet.length > 0 ? await grant.blobs(unmet.map(({ entry }) => entry.hash)) : []
    const added = new Map(
      unmet.map(({ key, path }, at) => [
        key,
        analyse(isBinary(blobs[at]!) ? '' : plainText(blobs[at]!), isMarkdown(path)),
      ]),
    )
    // They are views of one buffer.
    if (blobs[0]) release(blobs[0])
    shareBuffer([...added.values()])
    added.forEach((analysis, key) => analyses.set(key, analysis))

    // Neighbours share the terms of their folder.
    const folders = new Map<string, Term[]>()
    for (const { path, entry, key } of files) {
      const folder = dirname(path)
      if (!folders.has(folder)) folders.set(folder, termsIn(folder))
      this.byPath.set(path, {
        path,
        entry,
        key,
        role: roleOf(path),
        // A copy has none of the spare room that a list gets as it grows.
        nameTerms: termsIn(basename(path).replace(/(?<=.)\.\w+$/, '')).slice(),
        folderTerms: folders.get(folder)!,
        analysis: analyses.get(key)!,
      })
    }
    void this.shelf.put(added)
  }

  /** Old versions are kept for undo and for other working copies, until they are as many as the rest. */
  private forgetAllBut(files: readonly IndexedFile[]): void {
    if (!this.analyses || this.analyses.size < 2 * files.length + 100) return
    const kept = new Set(files.map(({ key }) => key))
    for (const key of this.analyses.keys()) if (!kept.has(key)) this.analyses.delete(key)
    for (const [path, { key }] of this.byPath) if (!kept.has(key)) this.byPath.delete(path)
    void this.shelf.keepOnly(kept)
  }
}
