import * as z from 'zod/mini'
import { modeOverridesSchema, permissionsSchema } from '../modes/permissions'
import { MODE_NAMES } from '../modes/table'
import { defineSetting } from './setting'

const off = z.prefault(z.boolean(), false)

export const permissionsSetting = defineSetting({
  name: 'permissions',
  scope: 'device',
  schema: permissionsSchema,
})

export const modeOverridesSetting = defineSetting({
  name: 'modes',
  scope: 'project',
  schema: modeOverridesSchema,
})

export const defaultModeSetting = defineSetting({
  name: 'default-mode',
  scope: 'device',
  schema: z.prefault(z.enum(['auto', ...MODE_NAMES]), 'auto'),
})

/** The keys of `first-use` effects that the user has agreed to. */
export const agreedSetting = defineSetting({
  name: 'agreed',
  scope: 'project',
  schema: z.prefault(z.array(z.string()), []),
})

export const seesSecretsSetting = defineSetting({ name: 'sees-secrets', scope: 'project', schema: off })

/** Under a sub-path, sibling sites share our storage, so secrets last only for the page load without this. */
export const storeSecretsSetting = defineSetting({ name: 'store-secrets', scope: 'device', schema: off })

/** For one turn, in US dollars. */
export const spendingCapSetting = defineSetting({
  name: 'spending-cap',
  scope: 'device',
  schema: z.optional(z.number().check(z.positive())),
})

/** Every origin that Latch has sent a request to, with when it last did and what for. */
export const contactedSetting = defineSetting({
  name: 'contacted',
  scope: 'device',
  schema: z.prefault(z.record(z.string(), z.object({ purpose: z.string(), at: z.number() })), {}),
})
