import { Buffer } from 'node:buffer'
import { createFsFromVolume, Volume } from 'memfs'
import { dirname, joinPath } from '../../../fs/path'
import { decodeText } from '../../../fs/text'
import { PROJECT_ROOT } from '../../../protocol/engine'
import type { FileWrite } from '../messages'
import { bucketOf, type Listing, type Snapshot } from '../snapshot-format'
import { setImmediate, setTimeout } from './builtins/timers'
import { print, send } from './channel'

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }

type Link = Volume['_core']['root']

const WRITE_BACK_DELAY_MS = 100
const MODES = { file: 0o100644, executable: 0o100755, symlink: 0o120777, folder: 0o40755 }

const volume = new Volume()
const core = volume._core
const reader = new FileReaderSync()
const touched = new Set<string>()

const internals = volume as unknown as {
  wrapAsync(job: unknown, args: unknown, callback: () => void): void
  _readdir(folder: string, options: { recursive?: boolean }): unknown
}
const { wrapAsync, _readdir } = internals
// memfs calls back in a microtask, where a program that polls a file would starve its own timers.
internals.wrapAsync = (job, args, callback) =>
  wrapAsync.call(volume, job, args, (...result) => setImmediate(callback, ...result))
// Its recursive listing is right only for a real, absolute path.
internals._readdir = (folder, options) =>
  _readdir(options.recursive ? String(volume.realpathSync(folder)) : folder, options)

/** The program's whole disk, in memory. Only what is under the project's root is written back. */
export const fs = { ...createFsFromVolume(volume) } as unknown as typeof import('node:fs')

function mkdtempDisposableSync(prefix: string) {
  const path = fs.mkdtempSync(prefix)
  const real = fs.realpathSync(path)
  const remove = () => fs.rmSync(real, { recursive: true, force: true })
  return { path, remove, [Symbol.dispose]: remove }
}

Object.assign(fs, { mkdtempDisposableSync })
Object.assign(fs.promises, {
  async mkdtempDisposable(prefix: string) {
    const folder = mkdtempDisposableSync(prefix)
    const remove = async () => folder.remove()
    return { path: folder.path, remove, [Symbol.asyncDispose]: remove }
  },
})

/** Shows a snapshot at the project's root. A folder is listed, and a file read, when it is first used. */
export function mount(snapshot: Snapshot, stdin: string): void {
  const listings = new Map<number, Map<string, Listing>>()
  const read = (blob: Blob, start: number, size: number) =>
    Buffer.from(reader.readAsArrayBuffer(blob.slice(start, start + size)))

  function fill(link: Link, folder: string): void {
    const index = bucketOf(folder)
    const bucket = snapshot.get(index)
    if (!bucket) return
    const { blob, listingBytes } = bucket
    if (!listings.has(index))
      listings.set(index, new Map(JSON.parse(decodeText(read(blob, 0, listingBytes)))))
    for (const [name, mode, offset, size] of listings.get(index)!.get(folder) ?? []) {
      const child = link.createChild(name, core.createNode(MODES[mode]))
      const content = () => read(blob, listingBytes + offset, size)
      if (mode === 'folder') fillOnFirstUse(child, joinPath(folder, name))
      else if (mode === 'symlink') child.node.makeSymlink(content().toString())
      else
        onFirstUse(Object.assign(child.node, { size }), ['buf'], () =>
          Object.assign(child.node, { buf: content() }),
        )
    }
  }
  const fillOnFirstUse = (link: Link, folder: string) =>
    onFirstUse(link, ['children', 'length'], () => fill(link, folder))

  for (const folder of [PROJECT_ROOT, '/tmp', '/dev']) volume.mkdirSync(folder)
  fillOnFirstUse(core.getLinkOrThrow(PROJECT_ROOT), '')
  openDevice('/dev/null')
  core.fds[0] = openDevice('/dev/stdin')
  core.fds[0].node.setString(stdin)
  core.fds[1] = openDevice('/dev/stdout', printerOf('stdout'))
  core.fds[2] = openDevice('/dev/stderr', printerOf('stderr'))

  core.changes.listen(({ link, oldSteps }) => {
    if (touched.size === 0) setTimeout(writeBack, WRITE_BACK_DELAY_MS).unref()
    touched.add(link.getPath())
    if (oldSteps) touchMoved(link, oldSteps.join('/'))
  })
}

/** Takes text or bytes, of which a character may be split between two writes. */
export function printerOf(stream: 'stdout' | 'stderr'): (chunk: string | Uint8Array) => void {
  const decoder = new TextDecoder()
  return (chunk) => print(stream, typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }))
}

/** Sends what has changed since the last time. */
export function writeBack(): void {
  const prefix = `${PROJECT_ROOT}/`
  // The tree drops a folder with its last file, unless it is told to keep it.
  const paths = new Set([...touched].flatMap((path) => [path, dirname(path)]))
  touched.clear()
  const writes = [...paths].flatMap((path): FileWrite[] => {
    const now = path.startsWith(prefix) && stateOf(path)
    return now ? [{ path: path.slice(prefix.length), now }] : []
  })
  if (writes.length > 0) send({ kind: 'write', writes })
}

/** A folder that holds something needs no entry of its own. */
function stateOf(path: string): FileWrite['now'] {
  let link: Link | undefined = core.root
  for (const name of path.split('/').slice(1)) link = link?.children.get(name)
  if (!link) return 'removed'
  const { node } = link
  if (node.isDirectory()) return link.length === 0 ? 'folder' : 'removed'
  if (node.isSymlink()) return { mode: 'symlink', bytes: Buffer.from(node.symlink) }
  return { mode: node.mode & 0o100 ? 'executable' : 'file', bytes: node.getBuffer() as Buffer<ArrayBuffer> }
}

function touchMoved(link: Link, from: string): void {
  touched.add(from).add(link.getPath())
  for (const [name, child] of link.children) {
    if (child && name !== '.' && name !== '..') touchMoved(child, `${from}/${name}`)
  }
}

function openDevice(path: string, onWrite?: (bytes: Uint8Array) => void): (typeof core.fds)[number] {
  const file = core.fds[volume.openSync(path, 'w+')]!
  file.node.write = (bytes, offset = 0, length = bytes.length) => {
    onWrite?.(bytes.subarray(offset, offset + length))
    return length
  }
  return file
}

/** Calls `load` just before any of these properties is first read or set. */
function onFirstUse(target: object, keys: string[], load: () => void): void {
  const originals = keys.map((key) => [key, Object.getOwnPropertyDescriptor(target, key)!] as const)
  const loaded = () => {
    for (const [key, original] of originals) Object.defineProperty(target, key, original)
    load()
    return target
  }
  for (const key of keys) {
    Object.defineProperty(target, key, {
      get: () => Reflect.get(loaded(), key),
      set(value) {
        Reflect.set(loaded(), key, value)
      },
    })
  }
}
