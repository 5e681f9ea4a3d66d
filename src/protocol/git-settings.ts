import * as z from 'zod/mini'
import { defineSetting, type Settings } from './setting'

const routeSchema = z.discriminatedUnion('via', [
  z.object({ via: z.literal('direct') }),
  z.object({ via: z.literal('github') }),
  z.object({ via: z.literal('proxy'), proxy: z.string() }),
])

/** How a host is reached: smart HTTP, GitHub's REST API, or smart HTTP through the user's proxy. */
export type Route = z.infer<typeof routeSchema>

export const gitAuthorSetting = defineSetting({
  name: 'git.author',
  scope: 'device',
  schema: z.prefault(z.object({ name: z.string(), email: z.string() }), { name: '', email: '' }),
})

/** By host, with its port. */
export const gitRoutesSetting = defineSetting({
  name: 'git.routes',
  scope: 'device',
  schema: z.prefault(z.record(z.string(), routeSchema), {}),
})

/** By host, with its port. `user:token` where the server wants a certain user name. */
export const gitTokensSetting = defineSetting({
  name: 'git.tokens',
  scope: 'device',
  schema: z.prefault(z.record(z.string(), z.string()), {}),
  secret: true,
})

export interface HostAccess {
  route: Route
  token: string | undefined
}

const own = <Value>(record: Record<string, Value>, key: string): Value | undefined =>
  Object.hasOwn(record, key) ? record[key] : undefined

export const hostAccess = (settings: Settings, host: string): HostAccess => ({
  route: own(settings.get(gitRoutesSetting), host) ?? { via: host === 'github.com' ? 'github' : 'direct' },
  token: own(settings.get(gitTokensSetting), host) || undefined,
})

/** Where a repository's requests go, and so its token. GitHub Enterprise serves its API under /api/v3. */
export function endpointOf(url: URL, route: Route): string {
  if (route.via === 'proxy') return route.proxy.replace(/\/+$/, '')
  if (route.via === 'direct') return url.origin
  return url.host === 'github.com' ? 'https://api.github.com' : `${url.origin}/api/v3`
}

/** Serves the files of a public repository on github.com. It is never sent a token. */
export const GITHUB_RAW_FILES = 'https://raw.githubusercontent.com'

/** Every origin that a fetch or a push may send requests to. */
export function contactedBy(url: URL, route: Route): string[] {
  const usesRawFiles = route.via === 'github' && url.host === 'github.com'
  return [endpointOf(url, route), ...(usesRawFiles ? [GITHUB_RAW_FILES] : [])].filter((each) =>
    URL.canParse(each),
  )
}
