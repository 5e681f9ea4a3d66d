// `stored/` has a database and a backup as version 1 wrote them. They never change: every later Latch must open them.
import 'fake-indexeddb/auto'
import { readFileSync } from 'node:fs'
import { openDB } from 'idb'
import { expect, onTestFinished, test } from 'vitest'
import { stepsToUndo } from '../chat/history'
import { liveEntries } from '../chat/log'
import { planStates } from '../chat/plan'
import { toMessages } from '../chat/request'
import { transcript } from '../chat/transcript'
import { Mirror } from '../protocol/files'
import { modelConfigs } from '../protocol/model-settings'
import { link } from '../protocol/rpc'
import { modeOverridesSetting, permissionsSetting } from '../protocol/settings'
import { listChats, loadLog } from '../storage/chats'
import { openDatabase } from '../storage/database'
import { listProjects } from '../storage/projects'
import { createWorkspace } from '../workspace/workspace'
import { openSettings } from './settings-store'

const never = new AbortController().signal
const stored = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url))

async function fromDatabase() {
  const { version, stores } = JSON.parse(stored('version-1.json'))
  const name = crypto.randomUUID()
  const old = await openDB(name, version, {
    upgrade(db) {
      for (const [storeName, { options, indexes, records }] of Object.entries(stores)) {
        const store = db.createObjectStore(storeName, options)
        for (const index of Object.entries(indexes)) store.createIndex(...index)
        for (const { key, value } of records)
          void store.add(value.base64 ? new Uint8Array(Buffer.from(value.base64, 'base64')) : value, key)
      }
    },
  })
  old.close()
  return openDatabase(name)
}

async function fromBackup() {
  const db = await openDatabase(crypto.randomUUID())
  await createWorkspace(Promise.resolve(db)).backup.restore(
    new Blob([stored('backup-1.zip')]),
    { withSettings: true },
    () => {},
    never,
  )
  return db
}

test.each([
  ['database', fromDatabase, 'not-a-real-key'],
  ['backup', fromBackup, ''],
])('a %s of version 1 opens whole', async (_, open, apiKey) => {
  const db = await open()
  const [{ id }] = await listProjects(db)
  const workspace = createWorkspace(Promise.resolve(db))
  await workspace.setWritable(id, true)
  onTestFinished(() => workspace.close(id))
  const spec = { id: 'grant', project: id, copy: 'main', rights: { access: 'write' }, seesSecrets: true }
  const { files, git } = link(await workspace.grant(spec)).api
  const text = async (path) => String(Buffer.from((await files.read(path)).bytes))
  const run = async (...args) => (await git.command({ args }, never)).stdout

  const modes = (await new Mirror().sync(files)).entries().map(([path, { mode }]) => [path, mode])
  expect(Object.fromEntries(modes)).toEqual({
    '.env': 'file',
    'README.md': 'file',
    'src/price.js': 'file',
    'run.sh': 'executable',
    link: 'symlink',
    empty: 'folder',
  })
  expect(await text('README.md')).toBe('# Shop\r\nOpen.\r\n')
  expect(await run('log', '--format=%s', 'old')).toBe('Add a script\nInitial commit\n')
  expect(await run('show', 'HEAD~1:src/price.js')).toBe('export const price = 1\n')
  expect(await run('status', '--short')).toBe('M  README.md\n M src/price.js\n?? .env\n')
  const [branch] = await workspace.branches.list(id)
  await workspace.branches.merge(id, branch.copy, new Map())
  expect(await text('src/tax.js')).toBe('export const tax = 0.2\n')

  const [chat] = await listChats(db, id)
  const log = await loadLog(db, chat.id)
  expect(new Set(log.map(({ type }) => type)).size).toBe(14)
  expect(transcript(chat.title, log)).toMatch(/Plan a higher price.*The price is 2.*1 file changed/s)
  expect(transcript(chat.title, log)).not.toContain('Never mind')
  expect(JSON.stringify(toMessages(liveEntries(log)))).toMatch(/A higher price was planned.*The price is 2/)
  expect(planStates(liveEntries(log))).toMatchObject([
    { status: 'closed', plan: { title: 'Raise the price' } },
  ])
  expect(await workspace.receipt(id, 'building')).toHaveLength(1)
  await workspace.replay(id, 'main', stepsToUndo(log, 'building'), { overwrite: false })
  expect(await text('src/price.js')).toBe('export const price = 1\n')

  const settings = await (await openSettings(db, false)).withProject(id)
  expect(settings.get(permissionsSetting)).toMatchObject({ profile: 'restricted', allowTerminal: false })
  expect(settings.get(modeOverridesSetting).build).toEqual({ persona: 'Be brief.', tools: { shell: 'deny' } })
  expect(modelConfigs(settings)).toMatchObject([{ name: 'local', apiKey }])
})
