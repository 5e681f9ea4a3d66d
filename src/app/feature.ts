import type { Component } from 'solid-js'
import type { Attachment, ChatInfo, UserMessage } from '../chat/entry'
import type { ModeName, Rights } from '../modes/table'
import type { Access } from '../protocol/files'
import type { ModelConfig } from '../protocol/model'
import type { Remote } from '../protocol/rpc'
import type { WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import type { App, View } from '../ui/app-context'
import type { Contribution, OpenProject } from '../ui/project-context'

/**
 * Each file in `features/` exports one of these as its default. It runs once when a project opens, under
 * a Solid owner that ends when the project closes. It should be small, and import the rest on need.
 */
export type Feature = (project: OpenProject, platform: Platform) => Contribution & TurnContribution

/** Each file in `start/` exports one of these as its default. They load before the start screen. */
export type StartFeature = (platform: Platform) => { startActions?: Component[]; settings?: View[] }

export interface Platform {
  app: App
  db: Database
  workspace: Remote<WorkspaceApi>
  /** Reads the list of projects again, after something other than `app.projects` has changed it. */
  refreshProjects(): Promise<void>
  /** Notes a request in the list of hosts that Latch has contacted. */
  contacted(url: string, purpose: string): void
  /** What features share with each other in the open project, by name. */
  shared: Map<string, unknown>
}

export interface TurnContribution {
  /** What tools reach with `context.service(name)`. */
  services?: Record<string, TurnService>
  /** What goes to the model along with a message. */
  attach?: (message: UserMessage, turn: TurnScope) => Promise<Attachment[]>
  /** The model to use in a mode, then the ones to fall back on. */
  models?: (mode: ModeName) => ModelConfig[]
}

export interface TurnService {
  /** Left out, it always is. */
  isOffered?: (chat: ChatInfo) => boolean
  /** Runs on a turn's first call. Returns a plain object of functions. */
  open(turn: TurnScope): Promise<object>
}

export interface TurnScope {
  id: string
  chat: ChatInfo
  mode: ModeName
  /** The turn's grant. `access.share()` makes a port for a worker. */
  access: Access
  seesSecrets: boolean
  /** Reactive: the mode's rights, then those of each mode that the user has switched to since. */
  rights(): readonly Rights[]
  /** Aborts when the turn ends, however it ends. Its grant is revoked by then. */
  signal: AbortSignal
}
