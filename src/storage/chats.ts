import type { ChatInfo, LogEntry } from '../chat/entry'
import { changesNamedIn, openTurns } from '../chat/history'
import type { Change } from '../fs/change'
import { completed, saved, type Database } from './database'

/** The one used last comes first. */
export async function listChats(db: Database, project: string): Promise<ChatInfo[]> {
  return (await db.getAllFromIndex('chats', 'project', project)).sort((a, b) => b.updatedAt - a.updatedAt)
}

export async function saveChat(db: Database, chat: ChatInfo): Promise<void> {
  await saved(db.put('chats', chat))
}

export async function loadLog(db: Database, chat: string): Promise<LogEntry[]> {
  return (await db.getAllFromIndex('entries', 'chat', chat)).map(({ entry }) => entry)
}

export async function appendToLog(db: Database, chat: string, entries: readonly LogEntry[]): Promise<void> {
  const transaction = db.transaction('entries', 'readwrite')
  const requests = entries.map((entry) => transaction.store.add({ chat, entry }))
  transaction.commit()
  await completed(transaction, requests)
}

export async function deleteChat(db: Database, chat: string): Promise<void> {
  const transaction = db.transaction(['chats', 'entries'], 'readwrite')
  const entries = transaction.objectStore('entries')
  const keys = await entries.index('chat').getAllKeys(chat)
  await completed(transaction, [
    transaction.objectStore('chats').delete(chat),
    ...keys.map((key) => entries.delete(key)),
  ])
}

/** The changes that a project's chats can show or take back, and the turns that have no receipt yet. */
export async function heldByChats(
  db: Database,
  project: string,
): Promise<{ changes: Change[]; openTurns: string[] }> {
  const held = []
  // One at a time, since a log with images in it can be large.
  for (const { id } of await listChats(db, project)) {
    const log = await loadLog(db, id)
    held.push({ changes: changesNamedIn(log), turns: openTurns(log) })
  }
  return { changes: held.flatMap(({ changes }) => changes), openTurns: held.flatMap(({ turns }) => turns) }
}
