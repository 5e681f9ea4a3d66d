import { openDB } from 'idb'
import { expect, onTestFinished, test, vi } from 'vitest'
import { newEntry } from '../chat/entry'
import { hashBlob } from '../fs/entry'
import { appendToLog, deleteChat, saveChat } from '../storage/chats'
import { storePack, toPacks } from '../storage/packs'
import { removeLeftovers, withNewProject } from '../storage/projects'
import { put, storedProject } from './workspace.fixture'

async function tidyProject(files = { a: 'imported' }) {
  const project = await storedProject(files)
  const { db, id, workspace } = project
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  return {
    ...project,
    reclaimLater: () => (vi.advanceTimersByTime(60_000), workspace.reclaim(id)),
    /** Those of these contents that a new tab can read. */
    async stored(...texts) {
      const { blobs } = await project.reopened()
      const read = async (text) =>
        blobs.get(await hashBlob(Buffer.from(text))).then(
          (bytes) => String(Buffer.from(bytes)),
          () => [],
        )
      return (await Promise.all(texts.map(read))).flat()
    },
    async log(...bodies) {
      await saveChat(db, { id: 'chat', project: id, copy: 'main', thread: 'code', title: '', updatedAt: 0 })
      await appendToLog(
        db,
        'chat',
        bodies.map((body) => ({ ...newEntry(body), ...body })),
      )
    },
  }
}

test('autosaves go, but not what was replaced a moment ago, committed or staged', async () => {
  const { user, workspace, id, db, reclaimLater, stored } = await tidyProject()
  await put(user, 'a', 'staged')
  await user.git.command({ args: ['add', 'a'] }, new AbortController().signal)
  await put(user, 'a', 'autosave')
  await put(user, 'a', 'now')
  await workspace.reclaim(id)
  expect(await stored('autosave')).toEqual(['autosave'])
  expect(await reclaimLater()).toBeGreaterThan(0)
  expect(await stored('imported', 'staged', 'autosave', 'now')).toEqual(['imported', 'staged', 'now'])
  expect([await db.count('changeSets'), await db.count('packs')]).toEqual([0, 1])
})

test('what a chat shows stays until the chat is deleted', async () => {
  const { user, db, log, reclaimLater, stored } = await tidyProject()
  const texts = ['tool', 'subagent', 'unshown', 'receipt', 'overwritten']
  const changes = {}
  for (const text of texts) changes[text] = await put(user, text, text)
  for (const text of texts) await put(user, text, null)
  const entries = [{ type: 'result', changes: changes.subagent }]
  await log(
    { type: 'result', changes: changes.tool, card: { kind: 'subagent', entries } },
    { type: 'end', receipt: changes.receipt },
    { type: 'rewind', changes: changes.overwritten },
  )
  await reclaimLater()
  expect(await stored(...texts)).toEqual(['tool', 'subagent', 'receipt', 'overwritten'])
  await deleteChat(db, 'chat')
  await reclaimLater()
  expect(await stored(...texts)).toEqual([])
})

test.each(['is running', 'was cut off'])('a turn that %s keeps what its receipt needs', async (how) => {
  const { user, grant, workspace, id, log, reclaimLater, stored } = await tidyProject()
  await put(user, 'a', 'before')
  await put(await grant({ access: 'write' }, { id: 'grant', turn: 'turn' }), 'a', 'after')
  if (how === 'was cut off') await Promise.all([log({ type: 'user', id: 'turn' }), workspace.revoke('grant')])
  await put(user, 'a', 'later')
  await reclaimLater()
  expect(await workspace.receipt(id, 'turn')).toHaveLength(1)
  expect(await stored('before', 'after')).toEqual(['before', 'after'])
})

test("a branch, what it started from, and Assess's copy keep their files", async () => {
  const { user, grant, workspace, id, reclaimLater, stored } = await tidyProject()
  await put(user, 'a', 'base')
  const copy = await workspace.branches.create(id)
  await put(await grant({ access: 'write' }, { copy }), 'a', 'branch')
  await put(user, 'a', 'assessed')
  await grant({ access: 'scratch' })
  await put(user, 'a', 'now')
  await reclaimLater()
  expect(await stored('base', 'branch', 'assessed')).toEqual(['base', 'branch', 'assessed'])
  await workspace.branches.drop(id, copy)
  await reclaimLater()
  expect(await stored('base', 'branch')).toEqual([])
})

test('a tab that follows reads moved blobs, and stores removed ones again after taking over', async () => {
  const { user, reopened, reclaimLater, texts } = await tidyProject()
  await put(user, 'a', 'removed')
  await put(user, 'a', 'moved')
  const follower = await reopened()
  await reclaimLater()
  expect(String(Buffer.from(await follower.scratch().volume('main').read('a')))).toBe('moved')

  await follower.catchUp()
  follower.writable = true
  await follower.transact((it) => it.volume('main').apply([{ path: 'b', content: Buffer.from('removed') }]))
  expect(await texts()).toEqual({ a: 'moved', b: 'removed' })
})

test('the packs of an import that died and the caches of deleted projects go, and nothing else', async () => {
  const { db, id } = await storedProject({ a: 'a' })
  const [pack] = toPacks(new Map([['hash', Buffer.from('bytes')]]))
  await storePack(db, 'died', pack)
  for (const project of [id, 'deleted']) (await openDB(`latch-cache:${project}`)).close()
  await withNewProject(db, async (importing) => {
    await storePack(db, importing, pack)
    await removeLeftovers(db)
    expect(new Set((await db.getAllKeys('packs')).map(([project]) => project))).toEqual(
      new Set([id, importing]),
    )
  })
  const caches = async () =>
    (await indexedDB.databases()).map(({ name }) => name).filter((name) => name.includes(':'))
  await expect.poll(caches).toEqual([`latch-cache:${id}`])
})
