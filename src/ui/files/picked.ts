// Files from the user's device, by a folder picker or a drop.
import { checkProjectSize } from '../../fs/limits'
import { joinPath } from '../../fs/path'
import type { LeftOut } from '../../protocol/workspace'

export interface Picked {
  files: { path: string; content: Blob }[]
  emptyFolders: string[]
  leftOut: LeftOut[]
}

const DEPENDENCIES = 'dependencies are installed, not imported'

export const carriesFiles = (event: DragEvent): boolean =>
  event.dataTransfer?.types.includes('Files') ?? false

/** Call it during the event: afterwards the browser empties the list. */
export const droppedEntries = (event: DragEvent): FileSystemEntry[] =>
  Array.from(event.dataTransfer?.items ?? []).flatMap((item) => item.webkitGetAsEntry() ?? [])

export const fileOf = (entry: FileSystemEntry): Promise<File> =>
  new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))

/** Empties the input, so that picking the same thing again is a change too. */
export function takeFiles(input: HTMLInputElement): File[] {
  const files = Array.from(input.files ?? [])
  input.value = ''
  return files
}

/** Paths are relative to the picked folder. */
export function fromFolderInput(files: File[]): Picked {
  const picked: Picked = { files: [], emptyFolders: [], leftOut: [] }
  const skipped = new Set<string>()
  for (const content of files) {
    const path = content.webkitRelativePath.replace(/^[^/]*\//, '')
    // Sifted here as well as on import, since each file that is posted to a worker costs time.
    const dependencies = /^(.*?\/)??node_modules(?=\/)/.exec(path)?.[0]
    if (dependencies) skipped.add(dependencies)
    else picked.files.push({ path, content })
  }
  return { ...picked, leftOut: Array.from(skipped, (path) => ({ path, reason: DEPENDENCIES })) }
}

export async function childrenOf(folder: FileSystemEntry): Promise<FileSystemEntry[]> {
  const reader = (folder as FileSystemDirectoryEntry).createReader()
  const children: FileSystemEntry[] = []
  // A reader hands over about a hundred entries at a time, then none.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (batch.length === 0) return children
    children.push(...batch)
  }
}

/** A file or a folder, whichever of the browser's APIs it came from. */
type Item = { name: string } & ({ file(): Promise<File> } | { children(): Promise<Item[]> })

const entryItem = (entry: FileSystemEntry): Item =>
  entry.isDirectory
    ? { name: entry.name, children: async () => (await childrenOf(entry)).map(entryItem) }
    : { name: entry.name, file: () => fileOf(entry) }

const itemsIn = async (folder: FileSystemDirectoryHandle): Promise<Item[]> =>
  (await Array.fromAsync(folder.values())).map((handle) =>
    handle.kind === 'directory'
      ? { name: handle.name, children: () => itemsIn(handle) }
      : { name: handle.name, file: () => handle.getFile() },
  )

export const fromEntries = (entries: FileSystemEntry[], signal?: AbortSignal): Promise<Picked> =>
  collect(entries.map(entryItem), signal)

export const fromHandle = async (folder: FileSystemDirectoryHandle, signal: AbortSignal): Promise<Picked> =>
  collect(await itemsIn(folder), signal)

async function collect(items: Item[], signal: AbortSignal | undefined): Promise<Picked> {
  const picked: Picked = { files: [], emptyFolders: [], leftOut: [] }
  async function visit(siblings: Item[], folder: string): Promise<void> {
    signal?.throwIfAborted()
    const files = siblings.filter((item) => 'file' in item)
    checkProjectSize(picked.files.length + files.length, 0)
    for (const content of await Promise.all(files.map((item) => item.file()))) {
      picked.files.push({ path: joinPath(folder, content.name), content })
    }
    for (const item of siblings.filter((it) => 'children' in it)) {
      const path = joinPath(folder, item.name)
      const children = item.name === 'node_modules' ? undefined : await item.children()
      if (!children) picked.leftOut.push({ path, reason: DEPENDENCIES })
      else if (children.length === 0) picked.emptyFolders.push(path)
      else await visit(children, path)
    }
  }
  await visit(items, '')
  return picked
}
