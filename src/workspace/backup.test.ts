import * as fc from 'fast-check'
import { strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { newEntry } from '../chat/entry'
import { livePlan } from '../chat/plan'
import { appendToLog, listChats, loadLog, saveChat } from '../storage/chats'
import { listProjects } from '../storage/projects'
import { loadSettings, saveSetting } from '../storage/settings'
import { put, storedProject } from './workspace.fixture'

const quietly = [() => {}, new AbortController().signal]
const PLAN = {
  title: '',
  summary: '',
  steps: [{ title: '', detail: '', files: ['a'] }],
  risks: [],
  checks: [],
}

/** A backup, and a browser with another project of the same name to restore it in. */
async function moving() {
  const from = await storedProject({ a: 'a', 'naïve/b.bin': new Uint8Array([0, 255]) })
  await put(from.user, 'a', 'edited')
  await saveChat(from.db, {
    id: 'chat',
    project: from.id,
    copy: 'main',
    thread: 'code',
    title: 'Chat',
    updatedAt: 1,
  })
  const log = [
    { type: 'user', builds: { planId: 'plan', plan: PLAN } },
    { type: 'agreed', keys: ['host:example.com'] },
  ]
  await appendToLog(from.db, 'chat', log.map(newEntry))
  await saveSetting(from.db, from.id, 'sees-secrets', true)
  await saveSetting(from.db, 'device', 'permissions', { autoApprove: true })
  await saveSetting(from.db, 'device', 'default-mode', 'agent')
  await saveSetting(from.db, 'secrets', 'api-keys', 'sk-secret')
  const backup = new Uint8Array(await (await from.workspace.backup.write(...quietly)).arrayBuffer())

  const to = await storedProject({ mine: 'mine' })
  await saveSetting(to.db, 'device', 'permissions', { profile: 'restricted' })
  async function restore(bytes, withSettings = false) {
    await to.workspace.backup.restore(new Blob([bytes]), { withSettings }, ...quietly)
    const { id } = (await listProjects(to.db)).find(({ name }) => name === 'test (restored)')
    const settings = {
      ...Object.fromEntries(await loadSettings(to.db, id)),
      ...Object.fromEntries(await loadSettings(to.db, 'device')),
    }
    return { id, settings, log: await loadLog(to.db, (await listChats(to.db, id))[0].id) }
  }
  return { from, to, backup, restore }
}

test('a restore adds the project beside the one of its name, and no permission', async () => {
  const { from, to, backup, restore } = await moving()
  const { id, settings, log } = await restore(backup)
  expect(await to.texts(id)).toEqual(await from.texts())
  expect(await to.texts()).toEqual({ mine: 'mine' })
  expect(settings).toEqual({ permissions: { profile: 'restricted' } })
  expect([log[1].keys, livePlan(log)]).toEqual([[], undefined])
})

test('settings are restored on request, but never over those that are set, and never a secret', async () => {
  const { backup, restore } = await moving()
  const { settings, log } = await restore(backup, true)
  expect(settings).toEqual({
    permissions: { profile: 'restricted' },
    'default-mode': 'agent',
    'sees-secrets': true,
  })
  expect(log[1].keys).toEqual(['host:example.com'])
  expect(Buffer.concat(Object.values(unzipSync(backup))).includes('sk-secret')).toBe(false)
})

test('a file that is no backup, a newer one, or one with a part missing is refused and leaves nothing', async () => {
  const { to, backup, restore } = await moving()
  const { 'projects/0/chats/0.json': _, ...incomplete } = unzipSync(backup)
  const packs = await to.db.count('packs')
  await expect(restore(strToU8('hello'))).rejects.toThrow('not a Latch backup')
  await expect(restore(zipSync({ 'latch-backup.json': strToU8('{"version":1000}') }))).rejects.toThrow(
    'newer version',
  )
  await expect(restore(zipSync(incomplete))).rejects.toThrow('damaged: projects/0/chats/0.json')
  expect([await to.db.count('projects'), await to.db.count('packs')]).toEqual([1, packs])
})

test('a backup with a flipped bit gives the right files or an error, never others', async () => {
  const { from, to, backup, restore } = await moving()
  const expected = await from.texts()
  await fc.assert(
    fc.property(fc.noBias(fc.nat(backup.length - 1)), fc.nat(7), async (at, bit) => {
      const restored = await restore(backup.with(at, backup[at] ^ (1 << bit))).catch((error) => error)
      if (restored instanceof Error) expect(restored.message).toMatch(/is damaged|not a Latch backup/)
      else expect(await to.texts(restored.id)).toEqual(expected)
    }),
    { seed: 1, numRuns: 60 },
  )
})
