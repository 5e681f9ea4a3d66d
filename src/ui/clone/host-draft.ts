import { createMemo, createSignal, untrack } from 'solid-js'
import { gitRoutesSetting, gitTokensSetting, hostAccess, type HostAccess } from '../../protocol/git-settings'
import { parseRemoteUrl } from '../../protocol/git-url'
import type { Settings } from '../../protocol/setting'

export type HostDraft = ReturnType<typeof createHostDraft>

/** How to reach the host of an address that is being typed. */
export function createHostDraft(settings: Settings, address: () => string) {
  const url = createMemo(() => parseRemoteUrl(address()))
  const host = createMemo(() => url()?.host ?? '')
  // Another host starts from its own settings, so that a token never follows the address somewhere else.
  const [access, setAccess] = createSignal(() => {
    const name = host()
    return untrack(() => hostAccess(settings, name))
  })

  return {
    url,
    access,
    change: (part: Partial<HostAccess>) => void setAccess((now) => ({ ...now, ...part })),
    async save() {
      const [name, { route, token }] = [host(), access()]
      await settings.set(gitRoutesSetting, { ...settings.get(gitRoutesSetting), [name]: route })
      const others = without(settings.get(gitTokensSetting), name)
      await settings.set(gitTokensSetting, token ? { ...others, [name]: token } : others)
    },
  }
}

export async function forgetHost(settings: Settings, host: string): Promise<void> {
  await settings.set(gitTokensSetting, without(settings.get(gitTokensSetting), host))
  await settings.set(gitRoutesSetting, without(settings.get(gitRoutesSetting), host))
}

const without = <Value>(record: Record<string, Value>, key: string): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).filter(([name]) => name !== key))
