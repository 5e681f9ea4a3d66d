import type { Change } from '../fs/change'
import type { ModeChoice, ModeName } from '../modes/table'
import type { Card } from './card'
import type { Plan } from './plan'

/** A chat is an append-only log of these. What the user sees and what the model is sent both derive from it. */
export type LogEntry = EntryBody & Stamp

interface Stamp {
  version: 1
  id: string
  at: number
}

export type EntryOf<Type extends EntryBody['type']> = Extract<LogEntry, { type: Type }>

export type EntryBody =
  | UserMessage
  /** Logged before any of its calls runs. */
  | ({ type: 'assistant' } & Reply)
  | ToolResult
  /** Closes the turn whose user entry has the id `turn`. */
  | { type: 'end'; turn: string; outcome: Outcome; receipt: Change[] }
  | { type: 'mode'; from: ModeChoice; to: ModeChoice }
  /** For the user alone, such as a move to the next model. */
  | { type: 'notice'; text: string }
  /** The user took back a turn's changes to `paths`, or made them again. `changes` is what that did. */
  | { type: 'undo'; turn: string; paths: string[]; changes: Change[] }
  | { type: 'redo'; turn: string; paths: string[]; changes: Change[] }
  | Review
  /** `planId` is the id of the entry that carries the plan's card. */
  | { type: 'plan-edited'; planId: string; plan: Plan }
  | { type: 'plan-closed'; planId: string }
  | { type: 'agreed'; keys: string[] }
  | Compaction
  | Rewind

/** The user's verdict on a turn's changes to whole files, or to one hunk of one. `open` withdraws it. */
export interface Review {
  type: 'review'
  turn: string
  verdict: 'accepted' | 'rejected' | 'open'
  paths: string[]
  hunk?: string
  /** What the verdict did to the files. */
  changes: Change[]
}

/** The chat goes back, or forward again, to how it stood just after the entry `head`. */
export interface Rewind {
  type: 'rewind'
  head: string | undefined
  /** What the user took back. A rewind without it is the redo of the one before. */
  scope?: 'files' | 'chat' | 'both'
  /** What it did to the files. */
  changes?: Change[]
}

/** Opens a turn. The entry's id is the turn's id. */
export interface UserMessage {
  type: 'user'
  text: string
  mode: ModeName
  /** Set when Auto chose the mode. */
  routed?: boolean
  /** Ask's quick answer: one model call, with no tools. */
  quick?: boolean
  images?: Image[]
  /** Sent after the text. Stored, so that later requests repeat it exactly. */
  context?: Attachment[]
  /** The plan that this message sends to be built, as the user edited it. */
  builds?: { planId: string; plan: Plan }
}

export interface Attachment {
  /** `rules` outlast compaction; the rest may be dropped from old messages. */
  kind: 'rules' | 'file' | 'retrieved' | 'note'
  label: string
  text: string
  /** For a whole file: its path and hash, so that it counts as read. */
  seen?: Record<string, string>
}

export interface Image {
  mediaType: string
  base64: string
}

export interface Reply {
  text: string
  reasoning?: string
  calls: ToolCall[]
  /** `length`: the model ran out of output. `cut`: the stream was stopped or broke. */
  finish: 'stop' | 'length' | 'cut'
  model?: { provider: string; name: string }
  usage?: Usage
  /** What the provider that wrote this reply wants sent back with it. Only its adapter reads it. */
  echo?: unknown
}

export interface ToolCall {
  id: string
  name: string
  /** As the model wrote them: they may not be JSON. */
  args: string
}

export interface Usage {
  /** All of the prompt, cached or not. */
  input: number
  /** Reasoning included. */
  output: number
  cacheRead: number
  cacheWrite: number
  /** In US dollars. Undefined where the price is unknown. */
  cost?: number
}

export interface ToolResult {
  type: 'result'
  callId: string
  /** `refused`: by the mode or a setting. `denied`: by the user. */
  status: 'ok' | 'error' | 'refused' | 'denied' | 'interrupted'
  /** What the model reads. */
  text: string
  images?: Image[]
  /** A few words for the call's card, such as "3 matches". */
  summary?: string
  changes?: Change[]
  remembered?: MemoryChange
  /** Hashes of the files whose content the model now knows, by path. */
  seen?: Record<string, string>
  card?: Card
  /** The rules of a folder that this call was the first to enter. */
  context?: Attachment[]
}

export interface MemoryChange {
  title: string
  /** Empty for a memory that was deleted. */
  text: string
  shared: boolean
}

export interface Compaction {
  type: 'compaction'
  /** The last entry that it covers. */
  through: string
  /** How many of the five steps apply to what it covers. */
  steps: 1 | 2 | 3 | 4 | 5
  summary?: string
  /** What writing the summary took. */
  spent?: Pick<Reply, 'model' | 'usage'>
}

export type Outcome =
  | { kind: 'done' }
  | { kind: 'stopped' }
  /** The page or the agent's thread went away. */
  | { kind: 'interrupted' }
  | { kind: 'limit' | 'error'; message: string }

export interface ChatInfo {
  id: string
  project: string
  /** The working copy that its turns act on. */
  copy: string
  thread: 'code' | 'automations'
  title: string
  updatedAt: number
}

export function newEntry<Body extends EntryBody>(body: Body): Body & Stamp {
  return { ...body, version: 1, id: crypto.randomUUID(), at: Date.now() }
}
