import {
  completed,
  keysOf,
  type ChangeSet,
  type Database,
  type PackIndex,
  type ProjectRecord,
  type Snapshot,
} from './database'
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

  const isHousekeeping = Object.keys({ ...changeSet.volumes, ...changeSet.copies }).length === 0
  const requests: Promise<unknown>[] = [
    projects.put({ ...record, head: number, updatedAt: isHousekeeping ? record.updatedAt : Date.now() }),
    ...changeSet.packs.dropped.flatMap((pack) => [
      transaction.objectStore('packs').delete([project, pack]),
      transaction.objectStore('packIndexes').delete([project, pack]),
    ]),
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

export interface Journal {
  /** Set if the reader must start again from it, since it is too far behind. */
  snapshot: Snapshot | undefined
  changeSets: ChangeSet[]
  /** Whether `indexes` has every pack of the project, or only those that the change sets added. */
  isWhole: boolean
  indexes: PackIndex[]
}

/** What has happened to a project since change set `after`, as one consistent read. */
export async function loadJournal(db: Database, project: string, after: number): Promise<Journal> {
  const transaction = db.transaction(['projects', 'snapshots', 'changeSets', 'packIndexes'])
  const packIndexes = transaction.objectStore('packIndexes')
  const since = (number: number) =>
    transaction.objectStore('changeSets').getAll(IDBKeyRange.bound([project, number + 1], [project, []]))
  const record = await transaction.objectStore('projects').get(project)
  if (!record) throw new Error('This project does not exist in this browser. It may have been deleted.')

  const recent = after > 0 && record.head > after ? await since(after) : []
  if (recent.length === record.head - after) {
    const added = recent.flatMap(({ packs }) => packs.added).map((pack) => packIndexes.get([project, pack]))
    const indexes = (await Promise.all(added)).filter((index) => index !== undefined)
    return { snapshot: undefined, changeSets: recent, isWhole: false, indexes }
  }
  const [snapshot, indexes] = await Promise.all([
    transaction.objectStore('snapshots').get(project),
    packIndexes.getAll(keysOf(project)),
  ])
  return { snapshot, changeSets: await since(snapshot?.number ?? 0), isWhole: true, indexes }
}

/** Removes the change sets that the stored snapshot covers, except those of the given turns. */
export async function trimJournal(db: Database, project: string, turns: ReadonlySet<string>): Promise<void> {
  const transaction = db.transaction(['snapshots', 'changeSets'], 'readwrite')
  const changeSets = transaction.objectStore('changeSets')
  const [snapshot, ...kept] = await Promise.all([
    transaction.objectStore('snapshots').get(project),
    ...Array.from(turns, (turn) => changeSets.index('turn').getAll([project, turn])),
  ])
  await completed(transaction, [
    changeSets.delete(IDBKeyRange.bound([project], [project, snapshot?.number ?? 0])),
    ...kept.flat().map((changeSet) => changeSets.put(changeSet)),
  ])
}

export const changeSetsOfTurn = (db: Database, project: string, turn: string): Promise<ChangeSet[]> =>
  db.getAllFromIndex('changeSets', 'turn', [project, turn])
