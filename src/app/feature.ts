import type { Component } from 'solid-js'
import type { Remote } from '../protocol/rpc'
import type { TurnContribution } from '../protocol/turn'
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

export type { TurnScope } from '../protocol/turn'
