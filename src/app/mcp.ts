import { messageOf } from '../fs/text'
import type { McpSignIn } from '../protocol/mcp'
import { createMcp, type Mcp } from '../reach/mcp/servers'
import { toast } from '../ui/kit/toast'
import type { OpenProject } from '../ui/project-context'
import type { Platform } from './feature'

const PENDING = 'mcp-sign-in'

interface Pending extends McpSignIn {
  server: string
  project: string | undefined
}

let mcp: Mcp | undefined

/** Servers belong to the device, so their connections last across projects. */
export const mcpOf = (platform: Platform): Mcp =>
  (mcp ??= createMcp({
    settings: platform.app.settings,
    returnTo: location.origin + location.pathname,
    startWorker: () => new Worker(new URL('../../workers/mcp.ts', import.meta.url), { type: 'module' }),
    contacted: (url) => platform.contacted(url, 'MCP'),
  }))

/** By redirect, because an isolated page loses touch with its popups. */
export async function beginSignIn(
  server: string,
  signIn: McpSignIn,
  project: OpenProject | undefined,
): Promise<void> {
  if (project?.chats.running().length) throw new Error('Signing in leaves this page. Let the turn end first.')
  await project?.desk.flush()
  sessionStorage.setItem(
    PENDING,
    JSON.stringify({ ...signIn, server, project: project?.id } satisfies Pending),
  )
  location.assign(signIn.url)
}

/** An answer counts only in the tab that asked for it, with the `state` that it asked with, and only once. */
export async function finishSignIn(platform: Platform, query: URLSearchParams): Promise<void> {
  const pending = JSON.parse(sessionStorage.getItem(PENDING) ?? 'null') as Pending | null
  if (pending?.state !== query.get('state')) return
  sessionStorage.removeItem(PENDING)
  history.replaceState(history.state, '', location.pathname + location.hash)
  if (pending.project) platform.app.navigate(pending.project)
  try {
    await mcpOf(platform).finishSignIn(pending.server, pending.oauth, query.toString())
    toast('Signed in to the MCP server.')
  } catch (error) {
    toast(`The sign-in failed. ${messageOf(error)}`, { tone: 'danger' })
  }
  platform.app.showSettings('mcp')
}
