import { Buffer } from 'node:buffer'
import { Transform } from 'node:stream'
import { hkdf } from '@noble/hashes/hkdf.js'
import { hmac } from '@noble/hashes/hmac.js'
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js'
import { pbkdf2 } from '@noble/hashes/pbkdf2.js'
import { scrypt } from '@noble/hashes/scrypt.js'
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js'
import { sha3_256, sha3_384, sha3_512 } from '@noble/hashes/sha3.js'
import type { CHash } from '@noble/hashes/utils.js'
import { nodeError, refusing } from '../errors'
import { bytesOf, type Binary } from './buffer'
import { withCallback } from './timers'

const HASHES: Record<string, CHash> = {
  md5,
  ripemd160,
  sha1,
  sha224,
  sha256,
  sha384,
  sha512,
  'sha3-256': sha3_256,
  'sha3-384': sha3_384,
  'sha3-512': sha3_512,
}

/** The most that `getRandomValues` fills at once. */
const RANDOM_CHUNK = 65_536

const webcrypto = globalThis.crypto

interface HashState {
  update(bytes: Uint8Array): unknown
  digest(): Uint8Array
  clone(): HashState
}

function hashNamed(name: string): CHash {
  const hash = HASHES[name.toLowerCase().replace(/^(rsa-)?sha-?(?=\d+$)/, 'sha')]
  if (!hash) throw new Error('Digest method not supported')
  return hash
}

class Hash extends Transform {
  readonly #state: HashState

  constructor(state: HashState) {
    super()
    this.#state = state
  }

  update(data: Binary, encoding?: BufferEncoding): this {
    this.#state.update(bytesOf(data, encoding))
    return this
  }

  digest(encoding?: BufferEncoding | 'buffer'): Buffer | string {
    const digest = bytesOf(this.#state.digest())
    return encoding && encoding !== 'buffer' ? digest.toString(encoding) : digest
  }

  copy(): Hash {
    return new Hash(this.#state.clone())
  }

  override _transform(chunk: Buffer, _: unknown, done: () => void): void {
    this.update(chunk)
    done()
  }

  override _flush(done: (error: null, digest: unknown) => void): void {
    done(null, this.digest())
  }
}

/** Only secret keys, for HMACs. */
class KeyObject {
  readonly type = 'secret'
  readonly #bytes: Buffer

  constructor(bytes: Buffer) {
    this.#bytes = bytes
  }

  export(): Buffer {
    return Buffer.from(this.#bytes)
  }
}

const createHash = (name: string) => new Hash(hashNamed(name).create())

function randomFillSync<Target extends ArrayBuffer | ArrayBufferView>(
  target: Target,
  offset = 0,
  size = Infinity,
): Target {
  const bytes = bytesOf(target).subarray(offset, offset + size) as Uint8Array<ArrayBuffer>
  for (let at = 0; at < bytes.length; at += RANDOM_CHUNK)
    webcrypto.getRandomValues(bytes.subarray(at, at + RANDOM_CHUNK))
  return target
}

const randomBytes = (size: number) => randomFillSync(Buffer.alloc(size))

function randomInt(...bounds: number[]): number {
  const [min = 0, max = 0] = bounds.length > 1 ? bounds : [0, ...bounds]
  const range = max - min
  if (!(range > 0 && range < 2 ** 48))
    throw nodeError('ERR_OUT_OF_RANGE', 'The value of "max" is out of range.', RangeError)
  // Values past the last whole multiple of the range would favour small results.
  for (;;) {
    const value = randomBytes(6).readUIntBE(0, 6)
    if (value < 2 ** 48 - (2 ** 48 % range)) return min + (value % range)
  }
}

/** A random UUID with the time in its first 48 bits. */
function randomUUIDv7(): string {
  const time = Date.now().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${webcrypto.randomUUID().slice(15)}`
}

const pbkdf2Sync = (password: Binary, salt: Binary, rounds: number, dkLen: number, hash: string) =>
  bytesOf(pbkdf2(hashNamed(hash), bytesOf(password), bytesOf(salt), { c: rounds, dkLen }))

function scryptSync(
  password: Binary,
  salt: Binary,
  dkLen: number,
  options: Record<string, number> = {},
): Buffer {
  const {
    cost = 16_384,
    blockSize = 8,
    parallelization = 1,
    N = cost,
    r = blockSize,
    p = parallelization,
  } = options
  return bytesOf(scrypt(bytesOf(password), bytesOf(salt), { N, r, p, dkLen }))
}

const hkdfSync = (hash: string, key: Binary, salt: Binary, info: Binary, length: number) =>
  hkdf(hashNamed(hash), bytesOf(key), bytesOf(salt), bytesOf(info), length).slice().buffer

function timingSafeEqual(first: Binary, second: Binary): boolean {
  const [a, b] = [bytesOf(first), bytesOf(second)]
  if (a.length !== b.length) {
    throw nodeError(
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
      RangeError,
    )
  }
  return a.reduce((difference, byte, at) => difference | (byte ^ b[at]!), 0) === 0
}

export const crypto = {
  ...refusing(
    'crypto',
    'use ciphers or keys other than through crypto.subtle',
    'createCipheriv createDecipheriv createSign createVerify sign verify generateKeyPair generateKeyPairSync ' +
      'createPublicKey createPrivateKey publicEncrypt privateDecrypt createECDH X509Certificate encapsulate decapsulate',
  ),
  ...refusing('crypto', 'use Argon2', 'argon2 argon2Sync'),
  Hash,
  createHash,
  createHmac: (name: string, key: Binary | KeyObject) =>
    new Hash(hmac.create(hashNamed(name), key instanceof KeyObject ? key.export() : bytesOf(key))),
  KeyObject,
  createSecretKey: (key: Binary, encoding?: BufferEncoding) => new KeyObject(bytesOf(key, encoding)),
  hash: (name: string, data: Binary, encoding: BufferEncoding = 'hex') =>
    createHash(name).update(data).digest(encoding),
  getHashes: () => Object.keys(HASHES),
  getFips: () => 0,
  randomBytes: withCallback(randomBytes),
  randomInt: withCallback(randomInt),
  randomFillSync,
  randomFill: withCallback(randomFillSync),
  randomUUID: () => webcrypto.randomUUID(),
  randomUUIDv7,
  getRandomValues: webcrypto.getRandomValues.bind(webcrypto),
  pbkdf2Sync,
  pbkdf2: withCallback(pbkdf2Sync),
  scryptSync,
  scrypt: withCallback(scryptSync),
  hkdfSync,
  hkdf: withCallback(hkdfSync),
  timingSafeEqual,
  webcrypto,
  get subtle() {
    return webcrypto.subtle
  },
  constants: {},
}
