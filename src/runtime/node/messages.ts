// What a program's worker and its host say to each other. These are plain messages, not calls, since the
// program may spin or exit straight after it has sent one.
import * as z from 'zod/mini'
import type { Invocation } from '../../protocol/engine'
import type { Snapshot } from './snapshot-format'

const fileWrite = z.object({
  path: z.string(),
  now: z.union([
    z.enum(['removed', 'folder']),
    z.object({ mode: z.enum(['file', 'executable', 'symlink']), bytes: z.instanceof(Uint8Array) }),
  ]),
})

const source = z.object({ path: z.string(), text: z.string(), tsconfig: z.string() })

/** Project code can forge any of these. */
export const guestMessage = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('output'), stream: z.enum(['stdout', 'stderr']), text: z.string() }),
  z.object({ kind: z.literal('write'), writes: z.array(fileWrite) }),
  z.object({ kind: z.literal('transpile'), id: z.number(), source }),
  z.object({ kind: z.literal('exit'), code: z.int() }),
])

export type GuestMessage = z.infer<typeof guestMessage>
export type FileWrite = z.infer<typeof fileWrite>
export type TypedSource = z.infer<typeof source>

export type Transpiled = { code: string; map: string } | { error: string; line: number; column: number }

export interface Job {
  invocation: Invocation
  snapshot: Snapshot
}

export type HostMessage = ({ kind: 'start' } & Job) | { kind: 'transpiled'; id: number; result: Transpiled }
