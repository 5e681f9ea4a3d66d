// OpenRouter's PKCE sign-in. It returns by redirect, because an isolated page loses touch with its popups.
import * as z from 'zod/mini'
import { send } from './transport'

export interface SignIn {
  /** Where to send the user. */
  url: string
  /** To keep until the user is back. The code that they return with is worthless without it. */
  verifier: string
}

const base64Url = (bytes: Uint8Array): string =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '')

export async function beginSignIn(baseUrl: string, callbackUrl: string): Promise<SignIn> {
  const verifier = base64Url(crypto.getRandomValues(new Uint8Array(32)))
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(verifier))
  const url = new URL('/auth', baseUrl)
  url.search = new URLSearchParams({
    callback_url: callbackUrl,
    code_challenge: base64Url(new Uint8Array(hash)),
    code_challenge_method: 'S256',
  }).toString()
  return { url: url.href, verifier }
}

export async function redeemCode(baseUrl: string, code: string, verifier: string): Promise<string> {
  const response = await send(`${baseUrl}/auth/keys`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code, code_verifier: verifier, code_challenge_method: 'S256' }),
  })
  if (!response.ok) throw new Error(`OpenRouter answered ${response.status}.`)
  return z.object({ key: z.string() }).parse(await response.json()).key
}
