import * as z from 'zod/mini'
import { PLAIN_ORIGIN } from './headers'
import { defineSetting } from './setting'

/** The origins that a project's code may reach from the sandbox. */
export const allowedHostsSetting = defineSetting({
  name: 'sandbox-hosts',
  scope: 'project',
  schema: z.prefault(z.array(z.string().check(z.regex(PLAIN_ORIGIN))), []),
})

/** The origin that a person means by a host name or an address. */
export function originOf(written: string): string {
  const text = written.trim()
  const scheme = /^(localhost|127\.[\d.]+)([:/]|$)/i.test(text) ? 'http' : 'https'
  const origin = URL.parse(text.includes('://') ? text : `${scheme}://${text}`)?.origin
  if (origin && PLAIN_ORIGIN.test(origin)) return origin
  throw new Error(`"${text}" is not a host. Write one such as api.example.com or localhost:3000.`)
}
