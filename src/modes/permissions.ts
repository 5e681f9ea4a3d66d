import * as z from 'zod/mini'
import { MODE_NAMES } from './table'

const count = z.optional(z.int().check(z.nonnegative()))

/** For the whole device. */
export const permissionsSchema = z.prefault(
  z.object({
    profile: z.prefault(z.enum(['restricted', 'standard', 'trusted']), 'standard'),
    autoApprove: z.prefault(z.boolean(), false),
    allowEdits: z.prefault(z.boolean(), true),
    allowTerminal: z.prefault(z.boolean(), true),
    alwaysReviewDiffs: z.prefault(z.boolean(), false),
    askBeforeEveryTool: z.prefault(z.boolean(), false),
  }),
  {},
)

const modeOverrideSchema = z.object({
  /** Added to the mode's own persona. */
  persona: z.optional(z.string()),
  /** A model's id in the user's list. */
  model: z.optional(z.string()),
  temperature: z.optional(z.number()),
  maxOutputTokens: count,
  tools: z.optional(z.record(z.string(), z.enum(['allow', 'ask', 'deny']))),
  acceptEditsUnderLines: count,
  denyDeletionsOver: count,
})

/** For one project. */
export const modeOverridesSchema = z.prefault(z.partialRecord(z.enum(MODE_NAMES), modeOverrideSchema), {})

export type Permissions = z.infer<typeof permissionsSchema>
export type ModeOverride = z.infer<typeof modeOverrideSchema>
export type ModeOverrides = z.infer<typeof modeOverridesSchema>

export interface ModeSettings {
  permissions: Permissions
  overrides: ModeOverrides
}
