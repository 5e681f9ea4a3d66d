import { BlobReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js/lib/zip-core-native.js'
import type * as z from 'zod/mini'
import { newEntry, type LogEntry } from '../chat/entry'
import { liveEntries } from '../chat/log'
import { livePlan } from '../chat/plan'
import { decodeText } from '../fs/text'
import {
  backupPaths,
  logSchema,
  MANIFEST,
  manifestSchema,
  recordsSchema,
  versionSchema,
} from './backup-format'
import { completed, SCHEMA_VERSION, type Database } from './database'
import { packSize, storePack } from './packs'
import { withNewProject } from './projects'
import { DEVICE_SCOPE } from './settings'

type Manifest = z.infer<typeof manifestSchema>

interface Archive {
  manifest: Manifest
  bytes(path: string): Promise<Uint8Array>
  json<Value>(path: string, schema: z.ZodMiniType<Value>): Promise<Value>
}

/** A project whose packs are stored, and whose other records are not yet. */
type Staged = z.infer<typeof recordsSchema> & { id: string; logs: LogEntry[][] }

const damaged = (path: string, cause?: unknown) =>
  new Error(`This backup is damaged: ${path} cannot be read. Nothing was restored.`, { cause })

async function openArchive(file: Blob): Promise<Archive> {
  const reader = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkSignature: true })
  const entries = new Map((await reader.getEntries().catch(() => [])).map((entry) => [entry.filename, entry]))
  if (!entries.has(MANIFEST)) {
    throw new Error(
      'This file is not a Latch backup, or only part of one. To open a zip of source files, use Import zip.',
    )
  }

  async function read<Value>(path: string, parse: (bytes: Uint8Array) => Value): Promise<Value> {
    const entry = entries.get(path)
    if (!entry || entry.directory) throw damaged(path)
    try {
      return parse(await entry.getData(new Uint8ArrayWriter()))
    } catch (error) {
      throw damaged(path, error)
    }
  }
  const json: Archive['json'] = (path, schema) =>
    read(path, (bytes) => schema.parse(JSON.parse(decodeText(bytes))))

  if ((await json(MANIFEST, versionSchema)).version > SCHEMA_VERSION)
    throw new Error('This backup was made by a newer version of Latch. Update Latch, then restore it.')
  return {
    manifest: await json(MANIFEST, manifestSchema),
    json,
    bytes: (path) => read(path, (bytes) => bytes),
  }
}

export async function describeBackup(file: Blob): Promise<Pick<Manifest, 'createdAt' | 'projects'>> {
  const { createdAt, projects } = (await openArchive(file)).manifest
  return { createdAt, projects }
}

/**
 * Adds a backup's projects beside those that are here, all of them or none, and returns the names of the
 * device settings that it set. Any setting may widen what the agent can do or where requests go, so none
 * is restored unless the user asks, and none replaces one that this browser has.
 */
export async function restoreBackup(
  db: Database,
  file: Blob,
  { withSettings }: { withSettings: boolean },
  onProgress: (progress: { label: string; done: number; total: number }) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const archive = await openArchive(file)

  async function stage(id: string, position: number): Promise<Staged> {
    const paths = backupPaths(position)
    const records = await archive.json(paths.records, recordsSchema)
    const { project, snapshot, changeSets, packIndexes, chats } = records
    const later = changeSets.filter(({ number }) => number > snapshot.number)
    if (later.length !== project.head - snapshot.number) throw damaged(paths.records)
    for (const [done, index] of packIndexes.entries()) {
      signal.throwIfAborted()
      onProgress({ label: `Restoring ${project.name}`, done, total: packIndexes.length })
      const bytes = await archive.bytes(paths.pack(done))
      if (bytes.length !== packSize(index)) throw damaged(paths.pack(done))
      await storePack(db, id, { index, bytes })
    }
    const logs = (await Promise.all(
      chats.map((_, chat) => archive.json(paths.chat(chat), logSchema)),
    )) as unknown as LogEntry[][]
    return withSettings
      ? { ...records, id, logs }
      : { ...records, id, logs: logs.map(withoutApprovals), settings: [] }
  }

  // Each project's lock is held until all of them are committed.
  function stageRest(staged: Staged[]): Promise<string[]> {
    if (staged.length < archive.manifest.projects.length)
      return withNewProject(db, async (id) => stageRest([...staged, await stage(id, staged.length)]))
    signal.throwIfAborted()
    return commit(db, staged, withSettings ? archive.manifest.settings : [])
  }
  return stageRest([])
}

/** A chat carries permissions too: what was allowed for the rest of it, and a plan that is being built. */
function withoutApprovals(log: LogEntry[]): LogEntry[] {
  const plan = livePlan(liveEntries(log))
  return [
    ...log.map((entry) => (entry.type === 'agreed' ? { ...entry, keys: [] } : entry)),
    ...(plan ? [newEntry({ type: 'plan-closed', planId: plan.id })] : []),
  ]
}

async function commit(
  db: Database,
  projects: Staged[],
  deviceSettings: Manifest['settings'],
): Promise<string[]> {
  const transaction = db.transaction(db.objectStoreNames, 'readwrite')
  const settings = transaction.objectStore('settings')
  const [existing, isSet] = await Promise.all([
    transaction.objectStore('projects').getAll(),
    Promise.all(deviceSettings.map(({ name }) => settings.getKey([DEVICE_SCOPE, name]))),
  ])
  const unset = deviceSettings.filter((_, position) => !isSet[position])
  const putSettings = (scope: string, records: Manifest['settings']) =>
    records.map(({ name, value }) => settings.put({ name, value }, [scope, name]))

  const requests = projects.flatMap(
    ({ id, project, snapshot, changeSets, chats, logs, ...rest }): Promise<unknown>[] => {
      const name = existing.some((it) => it.name === project.name)
        ? `${project.name} (restored)`
        : project.name
      return [
        transaction.objectStore('projects').add({ ...project, id, name }),
        transaction.objectStore('snapshots').add(snapshot, id),
        ...changeSets.map((changeSet) =>
          transaction.objectStore('changeSets').add({ ...changeSet, project: id }),
        ),
        ...putSettings(id, rest.settings),
        ...chats.flatMap((info, position) => {
          const chat = crypto.randomUUID()
          return [
            transaction.objectStore('chats').add({ ...info, id: chat, project: id }),
            ...logs[position]!.map((entry) => transaction.objectStore('entries').add({ chat, entry })),
          ]
        }),
      ]
    },
  )
  await completed(transaction, [...requests, ...putSettings(DEVICE_SCOPE, unset)])
  return unset.map(({ name }) => name)
}
