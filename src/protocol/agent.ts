import type { ChatInfo, LogEntry, Outcome } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import type { Question } from '../modes/decide'
import type { ModeSettings } from '../modes/permissions'
import type { ModeName } from '../modes/table'
import type { ModelConfig, ModelEvent } from './model'

/** The agent worker. It keeps nothing between turns that the log does not have. */
export interface AgentApi {
  /** Loads what the first turn will need, while the user is still typing. */
  warmUp(access: MessagePort, models: ModelConfig[]): Promise<void>
  /**
   * Answers the chat's last message. `access` is the turn's grant; `host` serves a `TurnHost`.
   * The caller writes the entry that ends the turn.
   */
  runTurn(turn: TurnSpec, access: MessagePort, host: MessagePort, signal: AbortSignal): Promise<Outcome>
  /** The user has switched modes or changed settings in mid-turn. */
  setPolicy(policy: Policy): void
  /** Makes the chat shorter for the model, on the user's request. */
  compact(turn: TurnSpec, host: MessagePort, signal: AbortSignal): Promise<void>
  /** The request that produced the reply `entryId`, or without one, what the next request would hold. */
  describeRequest(turn: TurnSpec, host: MessagePort, entryId?: string): Promise<ModelRequest>
  /** The tools that each mode offers. */
  catalogue(
    turn: TurnSpec,
    host: MessagePort,
  ): Promise<Record<ModeName, { name: string; description: string }[]>>
}

export interface Policy {
  /** The message's mode, then each that the user has switched to since. A call needs them all to agree. */
  modes: [ModeName, ...ModeName[]]
  settings: ModeSettings
}

export interface TurnSpec {
  chat: ChatInfo
  policy: Policy
  /** The model to use, then the ones to fall back on. */
  models: ModelConfig[]
  /** What the user has agreed to for the whole project. */
  agreed: string[]
  /** The names of the services on offer. A tool that needs any other is left out. */
  services: string[]
  /** In US dollars. */
  spendingCap?: number
}

/** The main thread, as one turn sees it. Features add a namespace each: see `Feature.services`. */
export interface TurnHost {
  report(events: TurnEvent[]): void
  /** The user may have switched modes while the turn was starting. */
  policy(): Policy
  /** Aborting the signal withdraws the question. */
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval>
  ask(question: UserQuestion, signal: AbortSignal): Promise<string>
}

export type TurnEvent =
  | Exclude<ModelEvent, { type: 'failover' }>
  /** It is stored by now. */
  | { type: 'entry'; entry: LogEntry }
  /** A running call's output so far has grown by `delta`. */
  | { type: 'output'; callId: string; delta: string }
  /** From the log of a running call's subagent, which is stored only with that call's result. */
  | { type: 'subagent'; callId: string; entry: LogEntry }

export interface ApprovalRequest extends Omit<Question, 'verdict'> {
  callId: string
  tool: string
  args: string
  /** In full, as they will run. */
  commands: string[]
  diffs: ProposedDiff[]
}

export interface ProposedDiff {
  path: string
  /** Set for a move. */
  from?: string
  action: 'create' | 'change' | 'delete' | 'move'
  /** As `plainText` gives it. Undefined where there is no file, or no text to show. */
  before?: string
  after?: string
}

export type Approval =
  /** `always` is as long as the request's `lasts` permits. */
  { allow: 'once' | 'turn' | 'always' } | { allow: false; reason?: string }

export interface UserQuestion {
  callId: string
  question: string
  options: string[]
}
