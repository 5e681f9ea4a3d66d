import {
  mcpCredentialsSetting,
  mcpServersSetting,
  type McpCredentials,
  type McpServer,
  type McpServers,
  type McpService,
  type McpSession,
  type McpSessionHost,
} from '../../protocol/mcp'
import { offer } from '../../protocol/rpc'
import type { Settings } from '../../protocol/setting'
import { connectThread, type Thread } from '../../protocol/thread'
import { credentialsOf } from './draft'

export interface McpEnvironment {
  settings: Settings
  /** The page that a sign-in returns to. */
  returnTo: string
  startWorker(): Worker
  contacted(url: string): void
}

export interface Mcp extends McpServers {
  service: McpService
  finishSignIn(id: string, oauth: McpCredentials['oauth'], query: string): Promise<void>
}

/** The user's servers, each with a worker from its first use on. */
export function createMcp(environment: McpEnvironment): Mcp {
  const { settings } = environment
  const sessions = new Map<string, Thread<McpSession> & { openedWith: string }>()
  const servers = () => settings.get(mcpServersSetting)

  function serverWith(id: string): McpServer {
    const server = servers().find((it) => it.id === id)
    if (!server) throw new Error('This MCP server has been removed.')
    return server
  }

  const update = (id: string, change: Partial<McpServer>) =>
    settings.set(
      mcpServersSetting,
      servers().map((it) => (it.id === id ? { ...it, ...change } : it)),
    )

  function credentialsFor(id: string): McpCredentials {
    const { url } = serverWith(id)
    const stored = settings.get(mcpCredentialsSetting)[id]
    return stored?.url === url ? stored : { url, headers: {} }
  }

  function setCredentials(id: string, credentials: McpCredentials | undefined): Promise<void> {
    const { [id]: _, ...others } = settings.get(mcpCredentialsSetting)
    return settings.set(mcpCredentialsSetting, credentials ? { ...others, [id]: credentials } : others)
  }

  function sessionOf(id: string) {
    const credentials = credentialsFor(id)
    // Another tab may have changed these.
    const openedWith = JSON.stringify([credentials.url, credentials.headers])
    const running = sessions.get(id)
    if (running?.openedWith === openedWith) return running.api
    disconnect(id)
    const host = offer({
      contacted: (url) => environment.contacted(url),
      listed: (tools) => update(id, { tools }),
      signedIn: (oauth) => setCredentials(id, { ...credentials, oauth }),
    } satisfies McpSessionHost)
    const thread = { ...connectThread<McpSession>(environment.startWorker()), openedWith }
    sessions.set(id, thread)
    void thread.ended.then(() => {
      host.close()
      if (sessions.get(id) === thread) sessions.delete(id)
    })
    // If the worker does not start, the call that follows fails too, and says so.
    thread.api.open(credentials, environment.returnTo, host.port).catch(() => {})
    return thread.api
  }

  function disconnect(id: string): void {
    sessions.get(id)?.terminate('The connection to the MCP server was closed.')
    sessions.delete(id)
  }

  return {
    async save(draft, id = crypto.randomUUID()) {
      const [name, credentials] = [draft.name.trim(), credentialsOf(draft)]
      if (!name) throw new Error('Give the server a name.')
      if (servers().some((it) => it.id !== id && it.name.toLowerCase() === name.toLowerCase())) {
        throw new Error(`There is already a server named ${name}.`)
      }
      const { url } = credentials
      const known = servers().find((it) => it.id === id)
      // Trust and a sign-in belong to an address.
      const isSame = known?.url === url
      const server = isSame
        ? { ...known, name }
        : { id, name, url, isOn: true, trusted: false, tools: [], switchedOff: [] }
      disconnect(id)
      await setCredentials(id, isSame ? { ...credentialsFor(id), ...credentials } : credentials)
      await (known ? update(id, server) : settings.set(mcpServersSetting, [...servers(), server]))
      return id
    },

    update(id, change) {
      if (change.isOn === false) disconnect(id)
      return update(id, change)
    },

    async remove(id) {
      disconnect(id)
      await settings.set(
        mcpServersSetting,
        servers().filter((it) => it.id !== id),
      )
      await setCredentials(id, undefined)
    },

    async reconnect(id) {
      disconnect(id)
      return sessionOf(id).connect()
    },

    async finishSignIn(id, oauth, query) {
      disconnect(id)
      await setCredentials(id, { ...credentialsFor(id), oauth })
      await sessionOf(id).finishSignIn(query)
      if (await sessionOf(id).connect()) throw new Error('The server did not accept it.')
    },

    service: {
      servers,
      call(id, call, signal) {
        const { isOn, switchedOff } = serverWith(id)
        if (!isOn || switchedOff.includes(call.tool))
          throw new Error(`The user has switched ${call.tool} off.`)
        return sessionOf(id).call(call, signal)
      },
    },
  }
}
