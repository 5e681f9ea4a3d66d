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

export async function fromEntries(entries: FileSystemEntry[], signal?: AbortSignal): Promise<Picked> {
  const picked: Picked = { files: [], emptyFolders: [], leftOut: [] }
  async function visit(siblings: FileSystemEntry[], folder: string): Promise<void> {
    signal?.throwIfAborted()
    const files = siblings.filter(({ isFile }) => isFile)
    checkProjectSize(picked.files.length + files.length, 0)
    for (const content of await Promise.all(files.map(fileOf))) {
      picked.files.push({ path: joinPath(folder, content.name), content })
    }
    for (const entry of siblings.filter(({ isDirectory }) => isDirectory)) {
      const path = joinPath(folder, entry.name)
      const children = entry.name === 'node_modules' ? undefined : await childrenOf(entry)
      if (!children) picked.leftOut.push({ path, reason: DEPENDENCIES })
      else if (children.length === 0) picked.emptyFolders.push(path)
      else await visit(children, path)
    }
  }
  await visit(entries, '')
  return picked
}
