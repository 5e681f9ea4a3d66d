import { zlibSync } from 'fflate'
import type { PromiseFsClient } from 'isomorphic-git'
import type { Draft } from '../fs/draft'
import { concatBytes } from '../fs/entry'
import { decodeText, encodeText } from '../fs/text'

/** Where isomorphic-git is told that the repository is. */
export const GIT_ROOT = '/.git'

export const loosePath = (id: string): string => `objects/${id.slice(0, 2)}/${id.slice(2)}`

export const looseId = (path: string): string | undefined =>
  /^objects\/([0-9a-f]{2})\/([0-9a-f]{38})$/.exec(path)?.slice(1).join('')

export const withHeader = (type: string, body: Uint8Array): Uint8Array<ArrayBuffer> =>
  concatBytes([encodeText(`${type} ${body.length}\0`), body])

/** Level 0 only frames the bytes. Git reads it like any other level, and it costs next to nothing. */
export const toLoose = (object: Uint8Array): Uint8Array => zlibSync(object, { level: 0 })

/** `.git` as isomorphic-git wants it. A blob that the project stores anyway appears as a loose object. */
export function fileSystemOf(gitDir: Draft): PromiseFsClient {
  const inside = (path: string) => path.slice(GIT_ROOT.length + 1)
  const storedBlob = (path: string) => {
    const id = looseId(inside(path))
    return id && gitDir.blobs.has(id) ? id : undefined
  }

  async function stat(path: string) {
    const entry = gitDir.tree.stat(inside(path))
    if (!entry && !storedBlob(path)) throw notFound(path)
    const isFolder = entry?.mode === 'folder'
    return { isDirectory: () => isFolder, isFile: () => !isFolder, isSymbolicLink: () => false }
  }

  const unused = () => Promise.reject(new Error('There are no links inside .git.'))
  const promises = {
    async readFile(path = '', options?: string | { encoding?: string }) {
      const id = storedBlob(path)
      const bytes = id
        ? toLoose(withHeader('blob', await gitDir.blobs.get(id)))
        : await gitDir.read(inside(path))
      if (!bytes) throw notFound(path)
      return (typeof options === 'string' ? options : options?.encoding) ? decodeText(bytes) : bytes
    },
    async writeFile(path: string, data: Uint8Array | string) {
      await gitDir.apply([
        { path: inside(path), content: typeof data === 'string' ? encodeText(data) : data },
      ])
    },
    async unlink(path: string) {
      await gitDir.apply([{ path: inside(path), content: null }])
    },
    async readdir(path: string) {
      if ((await stat(path)).isFile())
        throw Object.assign(new Error(`${path} is a file.`), { code: 'ENOTDIR' })
      return gitDir.tree.children(inside(path)).map(([name]) => name)
    },
    // A folder exists for as long as something is in it.
    mkdir: async () => {},
    rmdir: async () => {},
    stat,
    lstat: stat,
    readlink: unused,
    symlink: unused,
  }
  return { promises }
}

// Not an Error: most reads look for a file that is not there, and stack traces would be most of their cost.
const notFound = (path: string) => ({ code: 'ENOENT', message: `${path} does not exist.` })
