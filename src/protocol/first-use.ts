import type { Effect } from '../modes/effect'

export type FirstUse = Extract<Effect, { kind: 'first-use' }>

/** One answer covers a host, whichever tool or command reaches it. */
export const newHost = (host: string, what = `contact ${host}`): FirstUse => ({
  kind: 'first-use',
  key: `host:${host}`,
  what,
})
