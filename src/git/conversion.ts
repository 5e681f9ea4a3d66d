import { Buffer } from 'buffer'
import ignore from 'ignore'
import type { Draft } from '../fs/draft'
import { concatBytes, hashBlob, type Entry } from '../fs/entry'
import { dirname, joinPath } from '../fs/path'
import { byteString, decodeText, encodeText, isBinary } from '../fs/text'
import { readBlob } from './objects'
import { readConfig, type Repository } from './repository'
import { isRegular, type Item } from './trees'

const [CR, LF] = [0x0d, 0x0a]
const LFS_HEADER = 'version https://git-lfs.github.com/spec/v1\n'

type Attributes = Record<string, string | boolean | undefined>

interface AttributeRule {
  folder: string
  matches(relative: string): boolean
  attributes: Attributes
}

interface Policy {
  /** Whether CRLF becomes LF on the way into the repository. */
  text: boolean | 'auto'
  /** Whether LF becomes CRLF on the way out. */
  crlf: boolean
  lfs: boolean
}

/** The difference between a working file and its blob, as gitattributes(5) and `core.autocrlf` define it. */
export class Conversion {
  private readonly repo: Repository
  private readonly rules = new Map<string, Promise<AttributeRule[]>>()
  private readonly autocrlf: Promise<string | undefined>

  constructor(repo: Repository) {
    this.repo = repo
    this.autocrlf = readConfig(repo, 'core.autocrlf')
  }

  /** What `git add` would put in the index. Its blob is readable afterwards. */
  async toItem(path: string, entry: Entry, tracked: Item | undefined): Promise<Item> {
    const { files, memory } = this.repo
    const asIs = { mode: entry.mode, id: entry.hash }
    if (!isRegular(entry) || entry.hash === tracked?.id) return asIs
    const { text, lfs } = await this.policy(path)
    if (!text && !lfs) return asIs

    const convert = async () => {
      const bytes = await files.blobs.get(entry.hash)
      if (lfs) return isLfsPointer(bytes) ? bytes : lfsPointer(bytes)
      if (!hasCrlf(bytes)) return bytes
      if (text !== 'auto') return withoutCr(bytes)
      // Git leaves alone a file that was committed with CRLF.
      const wasCrlf = isRegular(tracked) && hasCrlf(await readBlob(this.repo, tracked!.id))
      return wasCrlf || looksBinary(bytes) ? bytes : withoutCr(bytes)
    }
    const id = await memory.recall(`clean ${entry.hash} ${tracked?.id} ${text} ${lfs}`, async () => {
      const bytes = await convert()
      return bytes.length === entry.size && !lfs ? entry.hash : hashBlob(bytes)
    })
    if (id !== tracked?.id && !files.blobs.has(id)) await files.blobs.put(await convert())
    return { mode: entry.mode, id }
  }

  /** What a checkout writes. */
  async toWorking(path: string, blob: Uint8Array): Promise<Uint8Array> {
    const { text, crlf, lfs } = await this.policy(path)
    if (!text || !crlf || lfs || (text === 'auto' && (blob.includes(CR) || isBinary(blob)))) return blob
    return Buffer.from(Buffer.from(blob).toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1')
  }

  async policy(path: string): Promise<Policy> {
    const found: Attributes = {}
    const rules = [...(await this.rulesFor(dirname(path))), ...(await this.localRules())]
    for (const { folder, matches, attributes } of rules) {
      if (matches(path.slice(folder ? folder.length + 1 : 0))) Object.assign(found, attributes)
    }
    const autocrlf = await this.autocrlf
    const unstated = found.eol ? true : autocrlf === 'true' || autocrlf === 'input' ? 'auto' : false
    return {
      text: found.text === 'auto' || typeof found.text === 'boolean' ? found.text : unstated,
      crlf: found.eol ? found.eol === 'crlf' : autocrlf === 'true',
      lfs: found.filter === 'lfs',
    }
  }

  private localRules(): Promise<AttributeRule[]> {
    return this.once('.git', () => this.parse(this.repo.gitDir, 'info/attributes', ''))
  }

  private rulesFor(folder: string): Promise<AttributeRule[]> {
    return this.once(folder, async () => [
      ...(folder ? await this.rulesFor(dirname(folder)) : []),
      ...(await this.parse(this.repo.files, joinPath(folder, '.gitattributes'), folder)),
    ])
  }

  private once(key: string, load: () => Promise<AttributeRule[]>): Promise<AttributeRule[]> {
    if (!this.rules.has(key)) this.rules.set(key, load())
    return this.rules.get(key)!
  }

  private async parse(volume: Draft, path: string, folder: string): Promise<AttributeRule[]> {
    const hash = volume.tree.get(path)?.hash
    if (!hash) return []
    return this.repo.memory.recall(`attributes ${hash} ${folder}`, async () =>
      parseAttributes(decodeText(await volume.blobs.get(hash)), folder),
    )
  }
}

function parseAttributes(text: string, folder: string): AttributeRule[] {
  return text.split('\n').flatMap((line) => {
    const [pattern = '', ...words] = line.trim().split(/\s+/)
    if (/^($|#|!|\[attr\])/.test(pattern)) return []
    const attributes: Attributes = {}
    for (const word of words) {
      const [, sign, name = '', value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(word === 'binary' ? '-text' : word)!
      attributes[name] = sign === '!' ? undefined : (value ?? sign === '')
    }
    // Patterns are those of .gitignore, except that one which matches a folder says nothing of its files.
    const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add([pattern, '!*/'])
    return [{ folder, attributes, matches: (relative: string) => rules.ignores(relative) }]
  })
}

function hasCrlf(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1))
    if (bytes[at + 1] === LF) return true
  return false
}

const looksBinary = (bytes: Uint8Array): boolean => bytes.includes(0) || /\r(?!\n)/.test(byteString(bytes))

export function withoutCr(bytes: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = []
  let start = 0
  for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) {
    if (bytes[at + 1] !== LF) continue
    parts.push(bytes.subarray(start, at))
    start = at + 1
  }
  return concatBytes([...parts, bytes.subarray(start)])
}

export const isLfsPointer = (bytes: Uint8Array): boolean =>
  bytes.length < 1024 && decodeText(bytes.subarray(0, LFS_HEADER.length)) === LFS_HEADER

async function lfsPointer(bytes: Uint8Array): Promise<Uint8Array> {
  if (bytes.length === 0) return bytes
  const digest = Buffer.from(await crypto.subtle.digest('SHA-256', bytes.slice())).toString('hex')
  return encodeText(`${LFS_HEADER}oid sha256:${digest}\nsize ${bytes.length}\n`)
}
