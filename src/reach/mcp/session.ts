import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type FetchLike,
  type Tool,
} from '@modelcontextprotocol/client'
import { clipMiddle, messageOf } from '../../fs/text'
import type {
  ListedTool,
  McpCall,
  McpCredentials,
  McpSession,
  McpSessionHost,
  McpSignIn,
} from '../../protocol/mcp'
import { link, type Remote } from '../../protocol/rpc'
import { isLocal } from '../../protocol/network'
import { listedTool, resultOf } from './listing'
import { oauthProvider } from './oauth'

const CONNECT = { timeout: 15_000 }
/** A tool that reports progress may go on for longer. */
const CALL = { timeout: 120_000, resetTimeoutOnProgress: true, onprogress() {} }

/** How servers turn away a session that they have forgotten, before running anything. */
const SESSION_GONE = [400, 404]

export function createMcpWorker(): McpSession {
  let session: Session
  return {
    open(credentials, returnTo, host) {
      session = new Session(credentials, returnTo, link<McpSessionHost>(host).api)
    },
    connect: () => session.connect(),
    finishSignIn: (query) => session.finishSignIn(query),
    call: (call, signal) => session.call(call, signal),
  }
}

class Session {
  private readonly url: URL
  private readonly host: Remote<McpSessionHost>
  private readonly newTransport: () => StreamableHTTPClientTransport
  private connection: Promise<Client> | undefined
  private tools: ListedTool[] = []
  private signIn: McpSignIn | undefined

  constructor({ url, headers, oauth = {} }: McpCredentials, returnTo: string, host: Remote<McpSessionHost>) {
    this.url = new URL(url)
    this.host = host
    const authProvider = new Headers(headers).has('Authorization')
      ? undefined
      : oauthProvider(oauth, returnTo, host.signedIn, (signIn) => {
          this.checkReferral(new URL(signIn.url))
          this.signIn = signIn
        })
    this.newTransport = () =>
      new StreamableHTTPClientTransport(this.url, { authProvider, fetch: this.fetchWith(headers) })
  }

  async connect(): Promise<McpSignIn | undefined> {
    try {
      await this.connected()
      return undefined
    } catch (error) {
      if (this.signIn) return this.signIn
      throw this.explained(error)
    }
  }

  async finishSignIn(query: string): Promise<void> {
    await this.newTransport().finishAuth(new URLSearchParams(query))
  }

  async call(call: McpCall, signal: AbortSignal) {
    const wasConnected = this.connection !== undefined
    try {
      return await this.callOnce(call, signal).catch((error: unknown) => {
        const isGone = wasConnected && error instanceof SdkHttpError && SESSION_GONE.includes(error.status)
        if (!isGone) throw error
        this.disconnect()
        return this.callOnce(call, signal)
      })
    } catch (error) {
      throw this.explained(error)
    }
  }

  private async callOnce({ tool, args, reads }: McpCall, signal: AbortSignal) {
    const client = await this.connected()
    const listed = this.tools.find(({ name }) => name === tool)
    if (!listed) throw new Error(`The server no longer has ${tool}.`)
    if (reads && !listed.reads) throw new Error(`The server now says that ${tool} writes, so it did not run.`)
    return resultOf(await client.callTool({ name: tool, arguments: args }, { ...CALL, signal }))
  }

  private connected(): Promise<Client> {
    return (this.connection ??= this.handshake().catch((error: unknown) => {
      this.connection = undefined
      throw error
    }))
  }

  private disconnect(): void {
    this.connection?.then((client) => client.close()).catch(() => {})
    this.connection = undefined
  }

  private async handshake(): Promise<Client> {
    const client = new Client(
      { name: 'latch', version: '1' },
      {
        versionNegotiation: { mode: 'auto' },
        listChanged: { tools: { onChanged: (_, tools) => void (tools && this.keep(tools)) } },
      },
    )
    await client.connect(this.newTransport(), CONNECT)
    await this.keep((await client.listTools(undefined, CONNECT)).tools)
    return client
  }

  private keep(tools: Tool[]): Promise<void> {
    this.tools = tools.map(listedTool)
    return this.host.listed(this.tools)
  }

  /** The client would send its `requestInit` headers to the sign-in server as well, so they are added here. */
  private fetchWith(own: Record<string, string>): FetchLike {
    return async (address, init) => {
      const url = new URL(address)
      const headers = new Headers(init?.headers)
      if (url.origin !== this.url.origin) this.checkReferral(url)
      else for (const [name, value] of Object.entries(own)) headers.set(name, value)
      void this.host.contacted(url.href)
      return fetch(url, {
        ...init,
        headers,
        redirect: 'error',
        credentials: 'omit',
        referrerPolicy: 'no-referrer',
      })
    }
  }

  /** The server names its own sign-in addresses. A public one must not lead into the user's network. */
  private checkReferral(url: URL): void {
    const isSafe = isLocal(url)
      ? isLocal(this.url) && /^https?:$/.test(url.protocol)
      : url.protocol === 'https:'
    if (!isSafe)
      throw new Error(`The server's sign-in leads to ${url.protocol}//${url.host}, which is refused.`)
  }

  private explained(cause: unknown): Error {
    return new Error(cause instanceof ProtocolError ? cause.message : adviceFor(cause, this.url.host), {
      cause,
    })
  }
}

function adviceFor(error: unknown, host: string): string {
  const status = error instanceof SdkHttpError ? error.status : undefined
  if (error instanceof UnauthorizedError || status === 401 || status === 403) {
    return `${host} did not accept the credentials. Sign in or change the token in Settings, under MCP servers.`
  }
  if (status) return `${host} answered ${status}. Its address must be a Streamable HTTP endpoint, often /mcp.`
  if (isNetworkFailure(error)) {
    return `${host} cannot be reached. It must be running, allow this page (CORS) and not redirect.`
  }
  return clipMiddle(messageOf(error), 600)
}

const isNetworkFailure = (error: unknown): boolean =>
  error instanceof TypeError || (error instanceof Error && isNetworkFailure(error.cause))
