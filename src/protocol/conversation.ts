// The chats of an open project, as the UI sees them. On the main thread, every getter here is reactive.
import type { Attachment, ChatInfo, EntryBody, LogEntry, UserMessage } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import type { ModeName } from '../modes/table'
import type { Approval, ApprovalRequest, UserQuestion } from './agent'
import type { ReplayResult } from './workspace'

export interface Chats {
  /** Newest first. A chat is listed from its first entry on. */
  list(): readonly ChatInfo[]
  current(): Conversation
  select(id: string): Promise<void>
  /** Loads a chat without showing it. */
  open(id: string): Promise<Conversation>
  /** Starts an empty chat, and shows it unless told otherwise. */
  create(
    options?: Partial<Pick<ChatInfo, 'copy' | 'thread' | 'title'>> & { background?: boolean },
  ): Conversation
  rename(id: string, title: string): Promise<void>
  remove(id: string): Promise<void>
  /** The chats that are in a turn. */
  running(): readonly Conversation[]
  /** Call it when the user is about to send. */
  warmUp(): void
  /** The tools that each mode offers under the current settings. Loads the agent's thread. */
  catalogue(): Promise<Record<ModeName, { name: string; description: string }[]>>
}

export interface Conversation {
  info(): ChatInfo
  /** The whole log. `liveEntries` follows its rewinds. */
  log(): readonly LogEntry[]
  /** Undefined between turns. */
  turn(): LiveTurn | undefined
  /** Resolves when the turn has ended. Does nothing during a turn. Rejects only if nothing was logged. */
  send(message: OutgoingMessage): Promise<void>
  stop(): void
  append(body: EntryBody): Promise<void>
  undo(turn: string, options?: { overwrite: boolean }): Promise<ReplayResult>
  compact(): Promise<void>
  describeRequest(mode: ModeName, entryId?: string): Promise<ModelRequest>
}

export type OutgoingMessage = Omit<UserMessage, 'type' | 'context'> & { context?: Attachment[] }

/** What a running turn shows that the log does not have yet. It changes at most once a frame. */
export interface LiveTurn {
  id: string
  mode: ModeName
  text(): string
  reasoning(): string
  /** The name of the call that the model is writing. */
  writingCall(): string | undefined
  retry(): { reason: string; at: number } | undefined
  /** The tail of a running call's output. */
  output(callId: string): string
  /** What waits for the user, oldest first. */
  prompts(): readonly Prompt[]
}

export type Prompt =
  | { kind: 'approval'; request: ApprovalRequest; answer(approval: Approval): void }
  | { kind: 'question'; request: UserQuestion; answer(text: string): void }
