import { createEffect, createMemo, createRenderEffect, createRoot, flush } from 'solid-js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createAgent } from '../agent/agent'
import { createFact } from '../protocol/fact'
import { link, offer, untilAborted } from '../protocol/rpc'
import { permissionsSetting, seesSecretsSetting } from '../protocol/settings'
import { appendToLog, listChats, loadLog } from '../storage/chats'
import { CATALOGUE } from '../tools/catalogue'
import { AgentPool } from '../turns/agent-pool'
import { createChats } from '../turns/chats'
import { createModeStore } from '../ui/stores/mode'
import { storedProject } from '../workspace/workspace.fixture'
import { call } from './agent.fixture'
import { openSettings } from './settings-store'

/** One tab's chats, over the real agent and workspace. The model gives `replies`, and then waits for Stop. */
async function tabOn({ db, id, workspace }, replies = [], { isWritable = true } = {}) {
  const [writable, setWritable] = createFact(isWritable)
  const mode = createModeStore('agent')
  const settings = await (await openSettings(db, false)).withProject(id)
  const turns = []
  const [waiting, preloads] = [defer(), []]
  async function reply(_, __, signal) {
    if (replies.length > 0) return { text: '', calls: [], finish: 'stop', ...replies.shift() }
    waiting.resolve()
    await untilAborted(signal)
    throw signal.reason
  }
  const agent = createAgent({
    toolsFor: async () => CATALOGUE,
    createModel: () => ({ reply }),
    preloadModel: async () => {},
    loadLog: (chat) => loadLog(db, chat),
    storeEntry: (chat, entry) => appendToLog(db, chat, [entry]),
    search: { over() {}, preload: async (access) => void preloads.push(access) },
  })
  const agents = new AgentPool(() => {
    const ended = defer()
    const { api, close } = link(offer(agent).port, {}, ended.resolve)
    return { api, ended: ended.promise, terminate: close }
  })
  const chats = createRoot((dispose) => {
    onTestFinished(() => (agents.dispose(), dispose()))
    return createChats({
      project: id,
      db,
      workspace: link(offer(workspace).port).api,
      agents,
      settings,
      mode,
      writable,
      features: () => [
        { models: () => [{ name: 'scripted' }], attach: async (_, turn) => void turns.push(turn) },
      ],
      flush: async () => {},
    })
  })
  await chats.ready
  const send = () => chats.current().send({ text: 'Go.', mode: 'agent' })
  return {
    chats,
    agents,
    mode,
    settings,
    turns,
    send,
    setWritable,
    preloads,
    modelIsWaiting: waiting.promise,
  }
}

function defer() {
  let resolve
  return { promise: new Promise((done) => (resolve = done)), resolve }
}

/** A view that starts to load when `read` changes and never finishes. Returns each value that was on screen. */
function stalledViewOf(read) {
  const screen = []
  createRoot((dispose) => {
    onTestFinished(dispose)
    const view = createMemo((before) => (read(), before ? defer().promise : 'shown'))
    createRenderEffect(view, () => {})
    createEffect(read, (value) => void screen.push(value))
  })
  flush()
  return screen
}

test.for([
  ['a switch to Ask', ({ mode }) => mode.choose('ask')],
  [
    'forbidding edits',
    ({ settings }) =>
      settings.set(permissionsSetting, { ...settings.get(permissionsSetting), allowEdits: false }),
  ],
])('%s binds a running turn at once, even while the screen lags behind', async ([, restrict]) => {
  const tab = await tabOn(await storedProject({}))
  const screen = stalledViewOf(() => [tab.mode.choice(), tab.settings.get(permissionsSetting)])
  const sending = tab.send()
  await tab.modelIsWaiting
  const [turn] = tab.turns
  const write = (path) => turn.access.files.apply([{ path, content: Buffer.from('text') }])
  await write('before')
  void restrict(tab)
  expect(turn.rights().at(-1).access).toBe('read')
  await expect(write('after')).rejects.toThrow('read-only')
  expect(screen).toHaveLength(1)
  tab.chats.current().stop()
  await sending
})

test('hiding secret files ends a turn that could see them', async () => {
  const { settings, turns, send, modelIsWaiting } = await tabOn(await storedProject({}))
  await settings.set(seesSecretsSetting, true)
  const sending = send()
  await modelIsWaiting
  void settings.set(seesSecretsSetting, false)
  expect(turns[0].signal.aborted).toBe(true)
  await sending
})

test('two sends in one tick start one turn', async () => {
  const { send, turns } = await tabOn(await storedProject({}), [{ text: 'One.' }, { text: 'Two.' }])
  await Promise.all([send(), send()])
  expect(turns).toHaveLength(1)
})

test('a subagent that is stopped keeps its card, with its steps and what they cost', async () => {
  const project = await storedProject({ a: 'a' })
  const { chats, send } = await tabOn(project, [
    call('task', { agent: 'general', prompt: 'Look.' }),
    { ...call('read_file', { path: 'a' }), usage: { input: 10, output: 1, cost: 0.5 } },
  ])
  const sending = send()
  const chat = chats.current()
  await vi.waitUntil(() => [...chat.turn().subagents.values()].flat().length === 3, { timeout: 30_000 })
  chat.stop()
  await sending
  expect((await loadLog(project.db, chat.info().id)).slice(2)).toMatchObject([
    {
      status: 'interrupted',
      card: { agent: 'general', entries: [{ text: 'Look.' }, { usage: { cost: 0.5 } }, { status: 'ok' }] },
    },
    { type: 'end', outcome: { kind: 'stopped' } },
  ])
})

test("a warm-up leaves a running turn's search with the turn's own grant", async () => {
  const project = await storedProject({ a: 'a' })
  const { chats, agents, send, preloads, modelIsWaiting } = await tabOn(project)
  const warmUp = async () => agents.any().api.warmUp(await project.port({ access: 'read' }), [])
  await warmUp()
  const sending = send()
  await modelIsWaiting
  await warmUp()
  chats.current().stop()
  await sending
  expect(preloads).toHaveLength(1)
})

test('a chat keeps the title that it was given in the tab that had the project before', async () => {
  const project = await storedProject({})
  const first = await tabOn(project, [{ text: 'One.' }])
  await first.send()
  const second = await tabOn(project, [{ text: 'Two.' }], { isWritable: false })
  await first.chats.rename(first.chats.current().info().id, 'Parser')
  await vi.waitUntil(() => second.chats.list()[0].title === 'Parser', { timeout: 30_000 })
  first.setWritable(false)
  second.setWritable(true)
  await second.send()
  expect(await listChats(project.db, project.id)).toMatchObject([{ title: 'Parser' }])
})
