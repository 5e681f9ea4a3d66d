import * as z from 'zod/mini'
import type { AutomationProposal } from '../chat/card'
import { MODE_NAMES } from '../modes/table'
import type { Conversation } from './conversation'
import { defineSetting } from './setting'

export const MIN_INTERVAL_MINUTES = 5

const run = z.object({
  /** The chat that has its log and its receipt. */
  chat: z.string(),
  at: z.number(),
  /** How it ended, in a few words. Undefined while it runs, and if the page was closed first. */
  result: z.optional(z.string()),
})

const automation = z.object({
  /** The id of the entry that carries its proposal. */
  id: z.string(),
  title: z.string(),
  trigger: z.union([
    z.object({ on: z.enum(['commit', 'failed-tests', 'hand']) }),
    z.object({ on: z.literal('schedule'), everyMinutes: z.number().check(z.gte(MIN_INTERVAL_MINUTES)) }),
  ]),
  prompt: z.string(),
  mode: z.enum(MODE_NAMES),
  isOn: z.boolean(),
  /** When it was accepted, last switched on or last started. A schedule counts from here. */
  since: z.number(),
  /** Newest first. */
  runs: z.array(run),
})

export type Automation = z.infer<typeof automation>

/** Only what the user has accepted. */
export const automationsSetting = defineSetting({
  name: 'automations',
  scope: 'project',
  schema: z.prefault(z.array(automation), []),
})

/** Every getter is reactive. */
export interface Automations {
  list(): readonly Automation[]
  accept(id: string, proposal: AutomationProposal): Promise<void>
  setOn(id: string, isOn: boolean): Promise<void>
  remove(id: string): Promise<void>
  runNow(id: string): void
  isQueued(id: string): boolean
  /** The chat of the run in progress. There is at most one. */
  active(): Conversation | undefined
}
