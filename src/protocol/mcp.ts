import * as z from 'zod/mini'
import type { Image } from '../chat/entry'
import { defineSetting } from './setting'

const listedTool = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
  /** By its name and annotations. Neither proves anything. */
  reads: z.boolean(),
})

const server = z.object({
  id: z.string(),
  name: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  isOn: z.boolean(),
  trusted: z.boolean(),
  /** As the server last listed them, so that no turn waits for a server to start. */
  tools: z.array(listedTool),
  switchedOff: z.array(z.string()),
})

const credentials = z.object({
  /** The address that these were given for. They are sent to no other. */
  url: z.string(),
  headers: z.record(z.string(), z.string()),
  /** The official client's record of a sign-in. */
  oauth: z.optional(z.record(z.string(), z.unknown())),
})

export type ListedTool = z.infer<typeof listedTool>
export type McpServer = z.infer<typeof server>
export type McpCredentials = z.infer<typeof credentials>

export const mcpServersSetting = defineSetting({
  name: 'mcp-servers',
  scope: 'device',
  schema: z.prefault(z.array(server), []),
})

/** By the server's id. */
export const mcpCredentialsSetting = defineSetting({
  name: 'mcp-credentials',
  scope: 'device',
  secret: true,
  schema: z.prefault(z.record(z.string(), credentials), {}),
})

export interface McpCall {
  tool: string
  args: Record<string, unknown>
  /** What the call was admitted as. It does not run if the server has said otherwise since. */
  reads: boolean
}

export interface McpResult {
  text: string
  images: Image[]
  failed: boolean
}

/** The `mcp` service. */
export interface McpService {
  servers(): McpServer[]
  call(server: string, call: McpCall, signal: AbortSignal): Promise<McpResult>
}

/** Where to send the user, and what must be kept until they are back. */
export interface McpSignIn {
  url: string
  state: string
  oauth: McpCredentials['oauth']
}

/** A worker that holds the connection to one server. It connects on first need, and again after a failure. */
export interface McpSession {
  /** `host` serves an `McpSessionHost`. */
  open(credentials: McpCredentials, returnTo: string, host: MessagePort): void
  /** Resolves with a sign-in if the server wants one. */
  connect(): Promise<McpSignIn | undefined>
  /** `query` is what the user came back with. */
  finishSignIn(query: string): Promise<void>
  call(call: McpCall, signal: AbortSignal): Promise<McpResult>
}

export interface McpSessionHost {
  contacted(url: string): void
  listed(tools: ListedTool[]): Promise<void>
  signedIn(oauth: McpCredentials['oauth']): Promise<void>
}

export interface McpServerDraft {
  name: string
  url: string
  token: string
  /** One `Name: value` a line. */
  headers: string
}

/** What Settings does with the user's servers. */
export interface McpServers {
  /** Adds a server, or changes the one with this id, and returns its id. */
  save(draft: McpServerDraft, id?: string): Promise<string>
  update(id: string, change: Partial<Pick<McpServer, 'isOn' | 'trusted' | 'switchedOff'>>): Promise<void>
  remove(id: string): Promise<void>
  reconnect(id: string): Promise<McpSignIn | undefined>
}
