import type { Attachment, ChatInfo, UserMessage } from '../chat/entry'
import type { ModeName, Rights } from '../modes/table'
import type { Access } from './files'
import type { ModelConfig } from './model'

/** A Web Lock that every running turn shares, in any tab. An update waits until it can have it alone. */
export const TURN_LOCK = 'turns'

/** What a feature adds to every turn. */
export interface TurnContribution {
  /** What tools reach with `context.service(name)`. */
  services?: Record<string, TurnService>
  /** What goes to the model along with a message. */
  attach?: (message: UserMessage, turn: TurnScope) => Promise<Attachment[]>
  /** The model to use in a mode, then the ones to fall back on. */
  models?: (mode: ModeName) => ModelConfig[]
  /** Answers this one message in place of the user's models, as the tour's script does. */
  standIn?: (message: Omit<UserMessage, 'type'>) => ModelConfig | undefined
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
  /** The mode's rights, then those of each mode that the user has switched to since. */
  rights(): readonly Rights[]
  /** Calls back as soon as the rights may have changed. */
  onRights(listener: () => void): void
  /** Aborts when the turn ends, however it ends. Its grant is revoked by then. */
  signal: AbortSignal
}
