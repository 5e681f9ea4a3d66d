import type { LogEntry } from '../chat/entry'
import type { Tree } from '../fs/tree'
import type { ModelEvent, Model } from '../protocol/model'
import type { Tool, ToolContext } from '../tools/tool'
import type { Budget } from './budget'
import type { Gate } from './gate'
import type { TurnLog } from './turn-log'

/** All that the loop works with. A subagent's turn shares its parent's budget, model and signal. */
export interface Turn {
  instructions: string
  /** Every tool there is. The gate decides which are offered, and which calls run. */
  tools: readonly Tool[]
  gate: Gate
  log: TurnLog
  model: Model
  budget: Budget
  /** The model's window in tokens. An overflow error corrects it. */
  window: { tokens: number | undefined }
  io: ToolIo
  onModelEvent(event: ModelEvent): void
  onOutput(callId: string, delta: string): void
  onSubagentEntry(callId: string, entry: LogEntry): void
  signal: AbortSignal
}

export interface ToolIo extends Pick<
  ToolContext,
  'access' | 'tree' | 'search' | 'host' | 'service' | 'subagent'
> {
  /** As `tree` last gave it, without a round trip. */
  lastTree(): Tree
}
