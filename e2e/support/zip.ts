import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { unzipSync, zipSync } from 'fflate'

/** `files` maps paths to strings or bytes. */
export const zipOf = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, it]) => [path, Buffer.from(it)]))))

export function unzip(zip) {
  const files = Object.entries(unzipSync(zip)).filter(([path]) => !path.endsWith('/'))
  return Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes)]))
}

/** The files of an installed npm package, without its own dependencies. */
export function packageFiles(name) {
  const root = join('node_modules', name)
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .filter((path) => !path.startsWith('node_modules/'))
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]))
}
