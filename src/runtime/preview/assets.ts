import { dirname, isWithin, joinPath } from '../../fs/path'
import { relativeTo } from '../compile/module-files'
import type { Setup } from './setup'

/** Where what a page refers to goes: into the preview's frame, or into `dist`. Each returns its URL. */
export interface Assets {
  file(path: string): string
  /** `name` is the file that it was made from. */
  made(name: string, kind: 'js' | 'css', content: string): string
}

export const isExternal = (url: string): boolean => /^([a-z][a-z\d+.-]*:|\/\/|#|$)/i.test(url)

/** The file that a URL in `referrer` names. As in Vite, `public` is laid over the root. */
export function fileAt({ files, root, publicDir }: Setup, url: string, referrer = ''): string | undefined {
  if (isExternal(url)) return undefined
  const written = decodePath(url.replace(/[?#].*/s, ''))
  const path = relativeTo(written.startsWith('/') ? root : dirname(referrer), `./${written}`)
  const inPublic = isWithin(path, root) ? [joinPath(publicDir, path.slice(root ? root.length + 1 : 0))] : []
  return [...inPublic, path].find((it) => files.has(it))
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    // A lone `%` is part of the name.
    return path
  }
}

/** The URL that takes the place of one in `referrer`. One that names no file stays as it is. */
export function assetUrl(setup: Setup, assets: Assets, url: string, referrer: string): string {
  const path = fileAt(setup, url, referrer)
  return path ? assets.file(path) + (/#.*/.exec(url)?.[0] ?? '') : url
}
