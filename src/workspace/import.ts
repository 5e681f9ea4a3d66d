import type { Write } from '../fs/change'
import { FOLDER } from '../fs/entry'
import { checkFileSize, checkProjectSize } from '../fs/limits'
import { normalizePath } from '../fs/path'
import { messageOf } from '../fs/text'
import type { LeftOut, Progress, ProjectSource } from '../protocol/workspace'

/** A file or an empty folder on offer, whose bytes have not been read. */
export interface Incoming {
  path: string
  mode: Write['mode'] | 'folder'
  size: number
  read(): Promise<Uint8Array>
}

export interface Imported {
  files: Write[]
  /** The source's own `.git`, with paths relative to it. */
  gitDir: Write[]
  leftOut: LeftOut[]
}

const READ_AT_ONCE = 64

const LEFT_OUT: [folder: RegExp, reason: string][] = [
  [/^(.*?\/)??node_modules(?=\/|$)/, 'dependencies are installed, not imported'],
  [/^__MACOSX(?=\/|$)/, 'macOS metadata'],
  [/^\.git$/, 'it points to a repository elsewhere'],
]

/** Refuses a source that is over the limits before it reads a byte of it. */
export async function readSource(
  source: ProjectSource,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Imported> {
  const { kept, leftOut } = sift(await list(source))
  const files = kept.filter(({ mode }) => mode !== 'folder')
  const bytes = files.reduce((sum, { size }) => sum + size, 0)
  checkProjectSize(files.length, bytes)
  for (const { path, size } of files) if (!path.startsWith('.git/')) checkFileSize(path, size)

  const writes: Write[] = []
  for (let done = 0; done < kept.length; done += READ_AT_ONCE) {
    signal.throwIfAborted()
    onProgress({ label: 'Reading files', done, total: kept.length })
    writes.push(...(await Promise.all(kept.slice(done, done + READ_AT_ONCE).map(toWrite))))
  }
  const isGit = ({ path }: Write) => path.startsWith('.git/')
  return {
    files: writes.filter((write) => !isGit(write)),
    gitDir: writes.filter(isGit).map((write) => ({ ...write, path: write.path.slice('.git/'.length) })),
    leftOut: [...(source.kind === 'files' ? (source.leftOut ?? []) : []), ...leftOut],
  }
}

async function list(source: ProjectSource): Promise<Incoming[]> {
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

async function toWrite(item: Incoming): Promise<Write> {
  const { path, mode } = item
  if (mode === 'folder') return { path, content: FOLDER }
  try {
    return { path, mode, content: await item.read() }
  } catch (error) {
    throw new Error(`Could not read ${path}: ${messageOf(error)}. Nothing was imported.`, { cause: error })
  }
}
