import { inBatches } from '../fs/batches'
import type { StagedBlobs } from '../fs/blobs'
import type { Write } from '../fs/change'
import { FOLDER, type Entry } from '../fs/entry'
import { checkFileSize, checkProjectSize } from '../fs/limits'
import { normalizePath } from '../fs/path'
import { messageOf } from '../fs/text'
import type { ImportReport, LeftOut, Progress, ProjectSource } from '../protocol/workspace'
import type { WorkingCopy } from './grant'

type FileSource = Exclude<ProjectSource, { kind: 'clone' }>

/** A file or an empty folder on offer, whose bytes have not been read. */
export interface Incoming {
  path: string
  mode: Entry['mode']
  size: number
  /** The caller owns the whole buffer. */
  read(): Promise<Uint8Array>
}

interface Reading {
  onProgress(progress: Progress): void
  signal: AbortSignal
  /** Stores the blobs that have been read so far, and frees their bytes. */
  unload(): Promise<void>
}

/** How much may be read before it is unloaded. */
const HELD_BYTES = 5 * 1024 * 1024

const LEFT_OUT: [folder: RegExp, reason: string][] = [
  [/^(.*?\/)??node_modules(?=\/|$)/, 'dependencies are installed, not imported'],
  [/^__MACOSX(?=\/|$)/, 'macOS metadata'],
  [/^\.git$/, 'it points to a repository elsewhere'],
]

/** Fills the first transaction of a new project. */
export async function importInto(
  copy: WorkingCopy,
  source: FileSource,
  reading: Reading,
): Promise<Omit<ImportReport, 'project'>> {
  const git = import('./git-service')
  const { files, gitDir, leftOut } = await readSource(source, copy.files.blobs, reading)
  reading.onProgress({ label: 'Saving', done: 0 })
  await Promise.all([copy.files.apply(files), copy.gitDir.apply(gitDir)])
  leftOut.push(...(await (await git).initRepository(copy)))
  return { files: files.filter(({ content }) => content !== FOLDER).length, leftOut }
}

/**
 * Refuses a source that is over the limits before it reads a byte of it. `gitDir` is the source's own
 * `.git`, with paths relative to it.
 */
export async function readSource(
  source: FileSource,
  blobs: StagedBlobs,
  { onProgress, signal, unload }: Reading,
): Promise<{ files: Write[]; gitDir: Write[]; leftOut: LeftOut[] }> {
  const { kept, leftOut } = sift(await list(source))
  const files = kept.filter(({ mode }) => mode !== 'folder')
  checkProjectSize(files.length, sizeOf(files))
  for (const { path, size } of files) if (!path.startsWith('.git/')) checkFileSize(path, size)

  const writes: Write[] = []
  let held = 0
  let unloading = Promise.resolve()
  try {
    for (const batch of inBatches(kept, ({ size }) => size)) {
      signal.throwIfAborted()
      onProgress({ label: 'Reading files', done: writes.length, total: kept.length })
      writes.push(...(await Promise.all(batch.map((item) => toWrite(item, blobs)))))
      if ((held += sizeOf(batch)) < HELD_BYTES) continue
      // One lot is stored while the next is read.
      await unloading
      held = 0
      unloading = unload()
      unloading.catch(() => {})
    }
  } finally {
    await unloading
  }
  const isGit = ({ path }: Write) => path.startsWith('.git/')
  return {
    files: writes.filter((write) => !isGit(write)),
    gitDir: writes.filter(isGit).map((write) => ({ ...write, path: write.path.slice('.git/'.length) })),
    leftOut: [...(source.kind === 'files' ? (source.leftOut ?? []) : []), ...leftOut],
  }
}

const sizeOf = (items: readonly Incoming[]): number => items.reduce((sum, { size }) => sum + size, 0)

async function list(source: FileSource): Promise<Incoming[]> {
  if (source.kind === 'zip') return (await import('./zip')).listZip(source.zip)
  const folders = (source.emptyFolders ?? []).map((path) => ({
    path,
    content: new Blob(),
    mode: 'folder' as const,
  }))
  return [...source.files.map((file) => ({ ...file, mode: 'file' as const })), ...folders].map(
    ({ path, content, mode }) => ({
      path,
      mode,
      size: content.size,
      read: async () => new Uint8Array(await content.arrayBuffer()),
    }),
  )
}

function sift(offered: Incoming[]): { kept: Incoming[]; leftOut: LeftOut[] } {
  const kept: Incoming[] = []
  const leftOut = new Map<string, string>()
  for (const item of offered) {
    try {
      const path = normalizePath(item.path)
      const rule = LEFT_OUT.find(([folder]) => folder.test(path))
      if (rule) leftOut.set(rule[0].exec(path)![0], rule[1])
      else if (path) kept.push({ ...item, path })
    } catch (error) {
      leftOut.set(item.path, messageOf(error))
    }
  }
  return { kept, leftOut: Array.from(leftOut, ([path, reason]) => ({ path, reason })) }
}

async function toWrite(item: Incoming, blobs: StagedBlobs): Promise<Write> {
  const { path, mode } = item
  if (mode === 'folder') return { path, content: FOLDER }
  try {
    const bytes = await item.read()
    return { path, content: { mode, hash: await blobs.put(bytes), size: bytes.length } }
  } catch (error) {
    throw new Error(`Could not read ${path}: ${messageOf(error)}. Nothing was imported.`, { cause: error })
  }
}
