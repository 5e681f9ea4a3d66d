import { basename, dirname } from '../fs/path'

/** A folder where a file should be, the reverse, or a name that the browser does not allow. */
export const IN_THE_WAY = Symbol('in the way')

/** A folder on disk, by project paths. */
export class Folder {
  private readonly root: FileSystemDirectoryHandle

  constructor(root: FileSystemDirectoryHandle) {
    this.root = root
  }

  /** Without this, every file of a folder that has gone would look deleted. */
  async checkPresent(): Promise<void> {
    try {
      await this.root.keys().next()
    } catch (error) {
      throw new Error(`The folder ${this.root.name} cannot be read. If it has moved, choose it again.`, {
        cause: error,
      })
    }
  }

  async find(path: string): Promise<FileSystemFileHandle | typeof IN_THE_WAY | undefined> {
    try {
      return await (await this.folderAt(dirname(path))).getFileHandle(basename(path))
    } catch (error) {
      const name = error instanceof Error ? error.name : ''
      if (name === 'NotFoundError') return undefined
      if (name === 'TypeMismatchError' || name === 'TypeError') return IN_THE_WAY
      throw error
    }
  }

  /** The browser writes to a file of its own and swaps it in on `close`, so no file is ever half written. */
  async write(path: string, bytes: Uint8Array): Promise<void> {
    const parent = await this.folderAt(dirname(path), { create: true })
    const stream = await (await parent.getFileHandle(basename(path), { create: true })).createWritable()
    await stream.write(bytes.slice())
    await stream.close()
  }

  /** Removes a file, and then those of `folders` that are empty. */
  async remove(path: string, folders: readonly string[]): Promise<void> {
    const removeEntry = async (it: string) => (await this.folderAt(dirname(it))).removeEntry(basename(it))
    await removeEntry(path)
    // Without `recursive`, the browser refuses a folder that holds anything.
    for (const folder of folders) await removeEntry(folder).catch(() => {})
  }

  private async folderAt(path: string, options?: { create: true }): Promise<FileSystemDirectoryHandle> {
    let folder = this.root
    for (const name of path ? path.split('/') : []) folder = await folder.getDirectoryHandle(name, options)
    return folder
  }
}
