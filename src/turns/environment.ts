import type { ModeChoice } from '../modes/table'
import type { Fact } from '../protocol/fact'
import type { Remote } from '../protocol/rpc'
import type { Settings } from '../protocol/setting'
import type { TurnContribution } from '../protocol/turn'
import type { WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import type { AgentPool } from './agent-pool'

/** What the chats of one open project run on. Every getter is reactive. */
export interface Environment {
  project: string
  db: Database
  workspace: Remote<WorkspaceApi>
  agents: AgentPool
  settings: Settings
  mode: { choice: Fact<ModeChoice>; yolo: Fact<boolean> }
  writable: Fact<boolean>
  features(): readonly TurnContribution[]
  /** Saves what the user has typed in the editor. */
  flush(): Promise<void>
  contacted(url: string, purpose: string): void
}
