import { link } from '../../../protocol/rpc'
import type { LentCrypto } from '../lent-crypto'
import { whileWaiting } from './event-loop'

const METHODS =
  'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey'

function randomUUID(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16))
  // The version and the variant.
  bytes[6] = (bytes[6]! & 0x0f) | 0x40
  bytes[8] = (bytes[8]! & 0x3f) | 0x80
  return Buffer.from(bytes)
    .toString('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

/** Adds what the browser keeps for secure contexts, of which this worker is not one in Chromium. */
export function completeWebCrypto(frame: MessagePort): void {
  if (isSecureContext) return
  const { api } = link<LentCrypto>(frame)
  const methods = METHODS.split(' ').map((name) => [
    name,
    (...args: unknown[]) => whileWaiting(api.subtle(name, args)),
  ])
  Object.assign(crypto, { randomUUID, subtle: Object.fromEntries(methods) })
}
