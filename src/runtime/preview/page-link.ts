import type { ConsoleEntry, Page, PageAction } from '../../protocol/preview'

export type StorageName = 'localStorage' | 'sessionStorage' | 'cookies'

export type StoredItems = Record<StorageName, [key: string, value: string][]>

/** What the frame offers. */
export interface GuestApi {
  /** Resolves once the page's scripts have run. `unattended` answers its dialogs, since nobody sees them. */
  load(page: Page, address: string, stored: StoredItems, unattended: boolean): Promise<void>
  /** Resolves once the page has gone quiet, and has sent all that it has logged. */
  settle(): Promise<void>
  ping(): void
  back(): void
  act(action: Exclude<PageAction, { action: 'snapshot' }>): void
  snapshot(): string
}

/** What the frame may call. So may the project's code, with any arguments. */
export interface HostApi {
  log(entries: ConsoleEntry[]): void
  file(address: string, as: 'script' | 'data'): Promise<Blob | undefined>
  /** Loads another page. */
  navigate(address: string): void
  /** The page has changed its own address. */
  moved(address: string): void
  /** Goes back from the first address that this page had. */
  back(): void
  store(name: StorageName, items: StoredItems[StorageName]): void
}

export const MAX_ENTRIES = 500
export const MAX_ENTRY_LENGTH = 4000
export const MAX_STORED_LENGTH = 5_000_000

/** Adds to a console, folding repeats. When it is full, the oldest lines go before the oldest errors. */
export function appendEntry(entries: ConsoleEntry[], entry: ConsoleEntry): void {
  const last = entries.at(-1)
  if (last?.text === entry.text && last.level === entry.level) {
    entries[entries.length - 1] = { ...last, count: last.count + entry.count }
  } else if (entries.push(entry) > MAX_ENTRIES) {
    entries.splice(
      Math.max(
        0,
        entries.findIndex(({ level }) => level === 'log'),
      ),
      1,
    )
  }
}
