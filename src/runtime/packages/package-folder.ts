import type { Entry } from '../../fs/entry'
import { dirname, joinPath } from '../../fs/path'
import { decodeText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import { Mirror, type Access } from '../../protocol/files'
import { readJson } from './json-file'
import { readLockfile, type LockedPackages } from './lockfile'
import { manifestSchema, type Manifest } from './manifest'

export interface StoredFile {
  path: string
  stored: { entry: Entry; bytes: Uint8Array } | undefined
}

/** The folder that npm works in, as it was when the command began. */
export interface PackageFolder {
  tree: Tree
  path: string
  manifest: Manifest
  manifestFile: StoredFile
  lockFile: StoredFile
  /** npm's own record of what `node_modules` holds. */
  recordFile: StoredFile
  /** The text of its `.npmrc`. */
  npmrc: string
}

/** The nearest folder at or above `cwd` with a package.json, or else `cwd`. */
export async function openPackageFolder(files: Access['files'], cwd: string): Promise<PackageFolder> {
  const tree = await new Mirror().sync(files)
  const nearest = (folder: string): string =>
    tree.get(joinPath(folder, 'package.json')) ? folder : folder ? nearest(dirname(folder)) : cwd
  const path = nearest(cwd)
  const open = async (name: string): Promise<StoredFile> => ({
    path: joinPath(path, name),
    stored: await files.read(joinPath(path, name)),
  })
  const [manifestFile, lockFile, recordFile, npmrcFile] = await Promise.all([
    open('package.json'),
    open(tree.get(joinPath(path, 'npm-shrinkwrap.json')) ? 'npm-shrinkwrap.json' : 'package-lock.json'),
    open('node_modules/.package-lock.json'),
    open('.npmrc'),
  ])
  const manifest = manifestFile.stored
    ? readJson(manifestFile.path, manifestFile.stored.bytes, manifestSchema)
    : {}
  const npmrc = decodeText(npmrcFile.stored?.bytes ?? new Uint8Array())
  return { tree, path, manifest, manifestFile, lockFile, recordFile, npmrc }
}

export const packagesIn = ({ path, stored }: StoredFile): LockedPackages =>
  stored ? readLockfile(path, stored.bytes) : new Map()
