import ts from 'typescript-6'
import type { Disk } from './disk'

// TypeScript wants absolute paths: the project's root is `/`.
export const toFileName = (path: string): string => `/${path}`

export const toPath = (fileName: string): string => fileName.replace(/^\/+|\/+$/g, '')

/** How `tsc` applies `include` and `exclude`. TypeScript exports it without declaring it. */
const { matchFiles } = ts as unknown as { matchFiles: (...args: unknown[]) => string[] }

export function hostOf(disk: Disk) {
  const realpath = (name: string) => toFileName(disk.realPath(toPath(name)))
  function list(name: string) {
    const children = disk.tree.children(disk.realPath(toPath(name)))
    const named = (isFolder: boolean) =>
      children.flatMap(([child, { mode }]) => ((mode === 'folder') === isFolder ? [child] : []))
    return { files: named(false), directories: named(true) }
  }
  return {
    realpath,
    getCurrentDirectory: () => '/',
    readFile: (name: string) => disk.read(toPath(name)),
    fileExists: (name: string) => Boolean(disk.stat(toPath(name))?.hash),
    directoryExists: (name: string) => disk.stat(toPath(name))?.mode === 'folder',
    getDirectories: (name: string) => list(name).directories,
    readDirectory: (
      name: string,
      extensions?: readonly string[],
      exclude?: readonly string[],
      include?: readonly string[],
      depth?: number,
    ) => matchFiles(name, extensions, exclude, include, true, '/', depth, list, realpath),
  }
}
