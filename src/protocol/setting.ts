import type { ZodMiniType } from 'zod/mini'

/** A value kept in the browser, never in a project's files. Its schema turns `undefined` into the default. */
export interface Setting<Value> {
  name: string
  scope: 'device' | 'project'
  schema: ZodMiniType<Value>
  /** Left out of backups, and stored only where no other site can read it or the user has opted in. */
  secret?: boolean
}

export const defineSetting = <Value>(setting: Setting<Value>): Setting<Value> => setting

/** Reads are synchronous and, on the main thread, reactive. */
export interface Settings {
  get<Value>(setting: Setting<Value>): Value
  set<Value>(setting: Setting<Value>, value: Value): Promise<void>
  /** Calls back as soon as the value changes, here or in another tab. Returns a function that stops it. */
  watch(setting: Setting<unknown>, listener: () => void): () => void
}
