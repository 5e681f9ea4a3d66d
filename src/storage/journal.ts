import { completed, type ChangeSet, type Database, type ProjectRecord, type Snapshot } from './database'
import type { Pack } from './packs'

const STORES = ['projects', 'changeSets', 'snapshots', 'packs', 'packIndexes'] as const

export interface Commit {
  changeSet: ChangeSet
  packs: Pack[]
  /** Stored along with the change set, every so often. */
  snapshot?: Snapshot
  /** For a project's first commit: it exists from the moment that its files do. */
  creates?: Omit<ProjectRecord, 'head'>
}

/** Stores a change set with its bytes in one transaction, unless another tab has moved the project on. */
export async function storeCommit(
  db: Database,
  { changeSet, packs, snapshot, creates }: Commit,
): Promise<void> {
  const { project, number } = changeSet
  const transaction = db.transaction(STORES, 'readwrite')
  const projects = transaction.objectStore('projects')
  const record = creates ? { ...creates, head: 0 } : await projects.get(project)
  if (!record) throw new Error('Not saved: this project has been deleted.')
  if (record.head !== number - 1) throw new Error('Not saved: another tab has taken this project over.')

  const requests: Promise<unknown>[] = [
    projects.put({ ...record, head: number, updatedAt: Date.now() }),
    ...packs.flatMap(({ index, bytes }) => [
      transaction.objectStore('packs').put(bytes, [project, index.pack]),
      transaction.objectStore('packIndexes').put(index, [project, index.pack]),
    ]),
  ]
  if (snapshot) requests.push(transaction.objectStore('snapshots').put(snapshot, project))
  // Once a snapshot has it, only a turn's change set is read again, for its receipt and undo.
  if (!snapshot || changeSet.turn) requests.push(transaction.objectStore('changeSets').add(changeSet))
  transaction.commit()
  await completed(transaction, requests)
}

/** What has happened to a project since change set `after`, as one consistent read. */
export async function loadJournal(
  db: Database,
  project: string,
  after: number,
): Promise<{ snapshot: Snapshot | undefined; changeSets: ChangeSet[] }> {
  const transaction = db.transaction(['projects', 'snapshots', 'changeSets'])
  const since = (number: number) =>
    transaction.objectStore('changeSets').getAll(IDBKeyRange.bound([project, number + 1], [project, []]))
  const record = await transaction.objectStore('projects').get(project)
  if (!record) throw new Error('This project does not exist in this browser. It may have been deleted.')

  const recent = after > 0 ? await since(after) : []
  if (recent.length === record.head - after) return { snapshot: undefined, changeSets: recent }
  const snapshot = await transaction.objectStore('snapshots').get(project)
  return { snapshot, changeSets: await since(snapshot?.number ?? 0) }
}

export const changeSetsOfTurn = (db: Database, project: string, turn: string): Promise<ChangeSet[]> =>
  db.getAllFromIndex('changeSets', 'turn', [project, turn])
