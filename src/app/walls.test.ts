import * as fc from 'fast-check'
import { afterAll, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { listen } from '../../e2e/support/server'
import { MODE_NAMES, MODES } from '../modes/table'
import { link, offer, withPort } from '../protocol/rpc'
import { turnService } from '../runtime/processes/turn-service'
import { createShellService } from '../runtime/shell/service'
import { CATALOGUE } from '../tools/catalogue'
import { mcpTools } from '../tools/mcp/mcp-tools'
import { defineTool } from '../tools/tool'
import { memoryService } from '../turns/memory'
import { put } from '../workspace/workspace.fixture'
import { agentOn, call, calls } from './agent.fixture'
import { callsOf, FILES } from './random-calls.fixture'
import { openSettings } from './settings-store'

vi.setConfig({ testTimeout: 400_000 })

const READ_ONLY = ['ask', 'plan', 'assess']
const SEED = 4
const YOLO = { permissions: { autoApprove: true } }

const site = await listen((_, response) => response.end('A page.'))
afterAll(site.close)

const listed = (name, reads) => ({ name, reads, description: '', parameters: { type: 'object' } })
const server = { id: '1', name: 'desk', url: site.url, isOn: true, trusted: true, switchedOff: [] }
const TOOLS = [...CATALOGUE, ...mcpTools([{ ...server, tools: [listed('get', true), listed('put', false)] }])]

const replies = fc.array(fc.array(callsOf(TOOLS, site.url), { minLength: 1, maxLength: 3 }), {
  minLength: 1,
  maxLength: 3,
})

const rarely = fc.constantFrom(false, false, false, false, false, true)
const usually = rarely.map((it) => !it)
const toolSwitches = fc.dictionary(
  fc.constantFrom(...TOOLS.map(({ name }) => name)),
  fc.constantFrom('allow', 'allow', 'ask', 'deny'),
)
const anySettings = fc.record({
  permissions: fc.record({
    profile: fc.constantFrom('restricted', 'standard', 'trusted'),
    autoApprove: fc.boolean(),
    allowEdits: usually,
    allowTerminal: usually,
    alwaysReviewDiffs: rarely,
    askBeforeEveryTool: rarely,
  }),
  overrides: fc.dictionary(
    fc.constantFrom(...MODE_NAMES),
    fc.record({
      persona: fc.constant('You may write.'),
      tools: toolSwitches,
      acceptEditsUnderLines: fc.nat(),
    }),
  ),
})

const shellWorker = link(offer(createShellService()).port).api

/**
 * The shell and memory are real. Node, the preview and the other services need a browser, so each is replaced by
 * the worst that it could be: whatever it is asked, it writes with the grant that it was given.
 */
function servicesOf(turn, settings) {
  const write = (access) => put(access, 'by-a-service.txt', crypto.randomUUID())
  const run = (_, port) => withPort(port, write).then(() => 0)
  const engine = { name: 'embedded', run }
  const writer = new Proxy(
    {},
    {
      getOwnPropertyDescriptor: () => ({ configurable: true }),
      get: (_, name) => (name === 'then' ? undefined : () => write(turn.access)),
    },
  )
  return {
    ...Object.fromEntries(TOOLS.flatMap(({ service }) => (service ? [[service, writer]] : []))),
    mcp: writer,
    memory: memoryService(settings, turn),
    shell: turnService(turn, {
      workers: { run: (job) => job(shellWorker) },
      engines: { embedded: engine, preferred: async () => engine },
      agreed: () => ['webcontainer'],
      registryHost: () => 'registry.test',
      readTerminals: async () => '',
      onTestsFailed() {},
    }),
  }
}

/** A project with a history and uncommitted work, and a user who says yes to everything. */
async function project() {
  const agent = await agentOn(FILES, { tools: TOOLS })
  const settings = await (await openSettings(agent.db, false)).withProject(agent.id)
  const services = (turn) => servicesOf(turn, settings)
  await agent.user.git.command({ args: ['branch', 'side'] }, new AbortController().signal)
  await put(agent.user, 'a.txt', 'one\ntwo\nthree\n')
  const seen = []

  /** `steps` are lists of calls. A subagent takes its replies from the same script. */
  async function play(mode, steps, { switches = [], ...options }) {
    const script = steps.map((made, step) => () => {
      for (const { before, to } of switches) if (before === step) agent.switchTo(to)
      return calls(...made)
    })
    for (const list of [agent.log, agent.requests, agent.approvals]) list.length = 0
    const approve = () => ({ allow: 'always' })
    const { outcome, results } = await agent.turn(mode, script, { services, approve, ...options })
    expect(outcome.kind).not.toBe('error')
    const made = agent.log.flatMap((entry) => entry.calls ?? [])
    seen.push(...results.map((it) => ({ ...it, name: made.find(({ id }) => id === it.callId).name })))
  }

  /** Every record in the database: the files, `.git`, history, settings and memory. This chat's log is elsewhere. */
  async function stored() {
    const stores = [...agent.db.objectStoreNames]
    const records = await Promise.all(stores.map((store) => agent.db.getAll(store)))
    return JSON.stringify(records, (_, it) => (ArrayBuffer.isView(it) ? Buffer.from(it).toString('hex') : it))
  }
  return { agent, seen, play, stored }
}

const count = (results, pattern) => results.filter(({ text }) => pattern.test(text)).length

test('no sequence of calls changes the stored project in a read-only mode', async () => {
  const { seen, play, stored } = await project()
  const before = await stored()
  const anyMode = fc.constantFrom(...MODE_NAMES)
  const laterSwitches = fc.array(fc.record({ before: fc.nat(2), to: anyMode }), { maxLength: 2 })
  const turn = fc.record({
    mode: fc.constantFrom(...READ_ONLY),
    sentIn: fc.option(anyMode, { freq: 2 }),
    steps: replies,
    switches: laterSwitches,
    settings: anySettings,
  })

  await fc.assert(
    fc.property(turn, async ({ mode, sentIn, steps, switches, settings }) => {
      // A turn that was sent in another mode is switched to this one while the model thinks.
      await play(sentIn ?? mode, steps, { ...settings, switches: [{ before: 0, to: mode }, ...switches] })
      expect((await stored()) === before, 'the database is as it was').toBe(true)
    }),
    { seed: SEED, numRuns: 2000 },
  )
  expect(new Set(seen.map(({ name }) => name)).size).toBeGreaterThan(TOOLS.length)
  expect(count(seen, /was refused, and did nothing/)).toBeGreaterThan(1000)
  expect(seen.filter(({ name, status }) => name === 'shell' && status === 'ok').length).toBeGreaterThan(100)
})

test("the grant alone holds, with Agent's catalogue and a dispatcher that lets everything through", async () => {
  const { seen, play, stored } = await project()
  const before = await stored()
  await fc.assert(
    fc.property(fc.constantFrom(...READ_ONLY), replies, async (mode, steps) => {
      await play('agent', steps, { ...YOLO, rights: MODES[mode].rights })
      expect((await stored()) === before, 'the database is as it was').toBe(true)
    }),
    { seed: SEED, numRuns: 500 },
  )
  expect(count(seen, /read-only/i)).toBeGreaterThan(200)
  expect(count(seen, /cannot change the repository/)).toBeGreaterThan(10)
  expect(count(seen, /memory is as it was/)).toBeGreaterThan(5)

  const ran = seen.filter(({ status, text }) => status !== 'refused' && !/^Invalid arg|valid JSON/.test(text))
  const neverRan = TOOLS.filter(
    ({ name, needs }) => MODES.agent.allows.includes(needs) && !ran.some((it) => it.name === name),
  )
  expect(neverRan.map(({ name }) => name)).toEqual([])
})

test('in Agent, such sequences do change both the files and the repository', async () => {
  const changed = { main: 0, '.git': 0 }
  for (const steps of await fc.sample(replies, { seed: SEED, numRuns: 60 })) {
    const { agent, play, stored } = await project()
    const [before, { head }] = [await stored(), await agent.db.get('projects', agent.id)]
    await play('agent', steps, YOLO)
    const added = (await agent.db.getAll('changeSets')).filter(({ number }) => number > head)
    expect((await stored()) !== before || added.length === 0, 'the comparison sees every change').toBe(true)
    for (const volume of Object.keys(changed)) changed[volume] += added.some((it) => volume in it.volumes)
  }
  expect(changed.main).toBeGreaterThan(15)
  expect(changed['.git']).toBeGreaterThan(3)
})

test.each(READ_ONLY)('a new tool is refused in %s until it declares its effects', async (mode) => {
  const run = vi.fn(async () => ({ text: 'Ran.' }))
  const tool = (name, declared) =>
    defineTool({ name, description: '', input: z.object({}), run, ...declared })
  const tools = [
    tool('get_undeclared'),
    tool('get_misspelt', { needs: 'reading' }),
    tool('get_more', { needs: 'read', effects: () => [{ kind: 'teleport' }] }),
    tool('get_declared', { needs: 'read' }),
  ]
  const agent = await agentOn(FILES, { tools })
  const overrides = { [mode]: { tools: Object.fromEntries(tools.map(({ name }) => [name, 'allow'])) } }
  const script = tools.map(({ name }) => call(name))
  const { statuses } = await agent.turn(mode, script, { ...YOLO, overrides })
  expect(statuses).toEqual(['refused', 'refused', 'refused', 'ok'])
  expect(agent.requests[0].tools.map(({ name }) => name)).toEqual(['get_more', 'get_declared'])
  expect(run).toHaveBeenCalledOnce()
  expect(agent.approvals).toEqual([])
})
