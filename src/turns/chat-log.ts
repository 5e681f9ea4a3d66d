import { newEntry, type ChatInfo, type LogEntry, type UserMessage } from '../chat/entry'
import { messageOf } from '../fs/text'
import { createFact } from '../protocol/fact'
import { appendToLog, loadLog } from '../storage/chats'
import type { Environment } from './environment'

export const UNTITLED = 'New chat'

const TITLE_CHARACTERS = 60

/** One chat's record and log, as they are stored and as they are on screen. */
export interface ChatLog {
  info(): ChatInfo
  entries(): readonly LogEntry[]
  checkWritable(): void
  /** Stores an entry, and then shows it. */
  append(entry: LogEntry): Promise<void>
  /** Stores entries that are shown come what may. Resolves with a notice to show beside them if it failed. */
  tryToStore(entries: LogEntry[]): Promise<LogEntry[]>
  show(entries: readonly LogEntry[]): void
  /** Shows what is stored in place of what is on screen, unless `isWanted` says otherwise by then. */
  reload(isWanted?: () => boolean): Promise<void>
  setTitle(title: string): Promise<void>
  /** Takes the record as another tab has stored it. */
  follow(info: ChatInfo): void
}

export function createChatLog(
  { db, writable }: Pick<Environment, 'db' | 'writable'>,
  initial: ChatInfo,
  save: (info: ChatInfo) => Promise<void>,
): ChatLog {
  const [info, setInfo] = createFact(initial)
  const [entries, setEntries] = createFact<readonly LogEntry[]>([])
  const show = (added: readonly LogEntry[]) => void setEntries([...entries(), ...added])

  function checkWritable(): void {
    if (!writable()) throw new Error('This project is open in another tab. Take it over to chat here.')
  }

  async function store(added: LogEntry[]): Promise<void> {
    checkWritable()
    const message = added.find((entry) => entry.type === 'user')
    const title = message && info().title === UNTITLED ? titleOf(message) : info().title
    // The chat's record goes first, so that no entry is ever stored without one.
    await Promise.all([
      save(setInfo({ ...info(), title, updatedAt: Date.now() })),
      appendToLog(db, initial.id, added),
    ])
  }

  return {
    info,
    entries,
    checkWritable,
    show,
    follow: setInfo,
    setTitle: (title) => save(setInfo({ ...info(), title })),

    async append(entry) {
      await store([entry])
      show([entry])
    },

    tryToStore: (added) =>
      store(added).then(
        () => [],
        (error: unknown) => [newEntry({ type: 'notice', text: messageOf(error) })],
      ),

    async reload(isWanted = () => true) {
      const stored = await loadLog(db, initial.id)
      if (isWanted()) setEntries(stored)
    },
  }
}

function titleOf({ text, builds }: UserMessage): string {
  const words = (builds?.plan.title ?? text).trim().replace(/\s+/g, ' ')
  if (words.length > TITLE_CHARACTERS) return `${words.slice(0, TITLE_CHARACTERS).toWellFormed()}…`
  return words || UNTITLED
}
