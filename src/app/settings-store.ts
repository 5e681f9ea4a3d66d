import { createFact, type Fact } from '../protocol/fact'
import type { Setting, Settings } from '../protocol/setting'
import { storeSecretsSetting } from '../protocol/settings'
import type { Database } from '../storage/database'
import {
  clearSettings,
  DEVICE_SCOPE,
  loadSettings,
  saveSetting,
  secretPrefix,
  SECRETS_SCOPE,
} from '../storage/settings'

type Slot = [read: Fact<unknown>, write: (raw: unknown) => void]

export interface SettingsStore extends Settings {
  /** The same settings, along with those of one project. */
  withProject(project: string): Promise<Settings>
}

const parse = <Value>({ schema }: Setting<Value>, raw: unknown): Value =>
  schema.safeParse(raw).data ?? schema.parse(undefined)

/** Settings in memory, kept in step with IndexedDB and with other tabs. */
export async function openSettings(db: Database, sharesOrigin: boolean): Promise<SettingsStore> {
  const scopes = new Map<string, Map<string, Slot>>()
  const parsed = new WeakMap<Slot, { raw: unknown; value: unknown }>()
  const otherTabs = new BroadcastChannel('settings')

  function slot(scope: string, name: string): Slot {
    const slots = scopes.get(scope) ?? new Map<string, Slot>()
    if (!slots.has(name)) scopes.set(scope, slots.set(name, createFact<unknown>(undefined)))
    return slots.get(name)!
  }

  async function load(scope: string, only?: string): Promise<void> {
    for (const [name, value] of await loadSettings(db, scope))
      if (!only || name === only) slot(scope, name)[1](value)
  }

  async function store(scope: string, name: string, value: unknown): Promise<void> {
    await saveSetting(db, scope, name, value)
    otherTabs.postMessage([scope, name])
  }

  function over(project?: string): Settings {
    function placeOf({ name, scope, secret }: Setting<unknown>): [scope: string, name: string] {
      if (scope === 'device') return [secret ? SECRETS_SCOPE : DEVICE_SCOPE, name]
      return secret && project ? [SECRETS_SCOPE, secretPrefix(project) + name] : [project ?? '', name]
    }

    function get<Value>(setting: Setting<Value>): Value {
      const place = slot(...placeOf(setting))
      const raw = place[0]()
      const known = parsed.get(place)
      if (known && known.raw === raw) return known.value as Value
      const value = parse(setting, raw)
      parsed.set(place, { raw, value })
      return value
    }

    return {
      get,

      watch(setting, listener) {
        const textOf = (raw: unknown) => JSON.stringify(parse(setting, raw))
        return slot(...placeOf(setting))[0].watch((now, before) => {
          if (textOf(now) !== textOf(before)) listener()
        })
      },

      async set(setting, value) {
        const [scope, name] = placeOf(setting)
        if (!scope) throw new Error('Open a project to change this setting.')
        const checked = setting.schema.safeParse(value)
        if (!checked.success)
          throw new Error(`That is not a valid value for ${setting.name}, so it was not saved.`)
        slot(scope, name)[1](checked.data)
        if (scope !== SECRETS_SCOPE || storesSecrets()) await store(scope, name, checked.data)
        if (setting.name === storeSecretsSetting.name) await applySecretsChoice()
      },
    }
  }

  const device = over()
  const storesSecrets = () => !sharesOrigin || device.get(storeSecretsSetting)

  async function applySecretsChoice(): Promise<void> {
    if (!storesSecrets()) return clearSettings(db, SECRETS_SCOPE)
    await Promise.all(
      Array.from(scopes.get(SECRETS_SCOPE) ?? [], ([name, [value]]) => store(SECRETS_SCOPE, name, value())),
    )
  }

  otherTabs.addEventListener('message', ({ data }: MessageEvent<[string, string]>) => void load(...data))
  await Promise.all([load(DEVICE_SCOPE), load(SECRETS_SCOPE)])
  return { ...device, withProject: (project) => load(project).then(() => over(project)) }
}
