import { expect, test } from 'vitest'
import { untilAborted } from '../protocol/rpc'
import { put } from '../workspace/workspace.fixture'
import { agentOn, call, calls } from './agent.fixture'

const create = (path) => call('write_file', { path, content: 'x' })
const toolNames = (request) => request.tools.map(({ name }) => name)

test.each(['ask', 'plan', 'assess'])(
  '%s refuses every write in plain words, without asking',
  async (mode) => {
    const agent = await agentOn({ a: 'a' })
    const before = await agent.fingerprint()
    const attempts = calls(
      ['write_file', { path: 'b', content: 'x' }],
      ['edit_file', { path: 'a', old_text: 'a', new_text: 'b' }],
      ['delete_file', { path: 'a' }],
      ['git_commit', { message: 'x' }],
      ['format_disk'],
    )
    const { statuses, texts } = await agent.turn(mode, [attempts], { permissions: { autoApprove: true } })
    expect(statuses).toEqual(Array(5).fill('refused'))
    expect(texts[0]).toMatch(/mode cannot change files/)
    expect(toolNames(agent.requests[0])).not.toContain('write_file')
    expect(agent.approvals).toEqual([])
    expect(await agent.fingerprint()).toBe(before)
  },
)

test('Build and Agent send the same tools', async () => {
  const agent = await agentOn({})
  await agent.turn('build', [])
  await agent.turn('agent', [])
  expect(JSON.stringify(agent.requests[1].tools)).toBe(JSON.stringify(agent.requests[0].tools))
})

test('each request extends the one before it', async () => {
  const agent = await agentOn({ a: 'a' })
  await agent.turn('agent', [call('read_file', { path: 'a' }), create('b'), 'Done.'])
  await agent.turn('agent', [call('list_dir'), 'Done.'])
  for (const [index, earlier] of agent.requests.slice(0, -1).entries()) {
    const later = agent.requests[index + 1]
    expect({ ...later, messages: later.messages.slice(0, earlier.messages.length) }).toEqual(earlier)
  }
})

test('after Plan, a Build request states its mode and holds no read-only instruction', async () => {
  const agent = await agentOn({})
  for (let turns = 0; turns < 5; turns++) await agent.turn('plan', turns === 4 ? [create('a')] : [])
  await agent.turn('build', [])
  const { system, messages } = agent.requests.at(-1)
  expect(system).toContain('The mode is Build')
  expect(system).not.toMatch(/Plan|cannot change/)
  expect(messages.at(-1).text).toContain('from Plan to Build. Earlier refusals no longer apply')
})

test('a call that is repeated stops the turn early, with the reason', async () => {
  const agent = await agentOn({})
  const { outcome, results } = await agent.turn('ask', () => create('a'))
  expect(outcome).toEqual({
    kind: 'limit',
    message: expect.stringContaining('repeated the same write_file call'),
  })
  expect(results).toHaveLength(5)
})

test('a turn ends at 2,000 calls, with a result for each', async () => {
  const agent = await agentOn({})
  let count = 0
  const many = () => calls(...Array.from({ length: 700 }, () => [`missing_${count++}`]))
  const { outcome, statuses } = await agent.turn('ask', many)
  expect(outcome.message).toContain('2,000 tool calls')
  expect([statuses.length, statuses.filter((it) => it === 'refused').length]).toEqual([2100, 2000])
})

test('a turn ends at the spending cap', async () => {
  const agent = await agentOn({})
  let count = 0
  const costly = () => ({ ...create(`${count++}`), usage: { input: 1, output: 1, cost: 0.4 } })
  const { outcome } = await agent.turn('agent', costly, { spendingCap: 1 })
  expect([outcome.message, count]).toEqual([expect.stringContaining('spending cap'), 3])
})

test('a call that is cut off writes nothing, and the model is told', async () => {
  const agent = await agentOn({})
  const { texts } = await agent.turn('agent', [
    { ...call('write_file', '{"path":"a","content":"hal'), finish: 'length' },
  ])
  expect(texts[0]).toContain('output limit')
  expect(agent.requests[1].messages[1].calls[0].args).toBe('{}')
  expect(await agent.texts()).toEqual({})
})

test('a denial carries its reason to the model, and writes nothing', async () => {
  const agent = await agentOn({})
  const { texts } = await agent.turn('build', [create('a')], {
    approve: () => ({ allow: false, reason: 'Use b.' }),
  })
  expect(agent.approvals[0].diffs).toEqual([{ path: 'a', action: 'create', after: 'x' }])
  expect(texts[0]).toContain('Their reason: Use b.')
  expect(await agent.texts()).toEqual({})
})

test.each([
  ['once', 4],
  ['turn', 2],
  ['always', 1],
])('allowing "%s" asks %i times over two turns of two edits', async (allow, times) => {
  const agent = await agentOn({})
  for (const [a, b] of ['ab', 'cd'])
    await agent.turn('build', [create(a), create(b)], { approve: () => ({ allow }) })
  expect(agent.approvals).toHaveLength(times)
})

test('an approved edit does not land on a file that changed while it waited', async () => {
  const agent = await agentOn({ a: 'one' })
  const approve = () => put(agent.user, 'a', 'one, and mine').then(() => ({ allow: 'once' }))
  const { statuses } = await agent.turn(
    'build',
    [call('edit_file', { path: 'a', old_text: 'one', new_text: 'two' })],
    { approve },
  )
  expect([statuses, await agent.texts()]).toEqual([['error'], { a: 'one, and mine' }])
})

test('a switch to Ask denies the waiting approval and takes the tools away', async () => {
  const agent = await agentOn({})
  const approve = async (_, signal) => {
    agent.switchTo('ask')
    await untilAborted(signal)
    signal.throwIfAborted()
  }
  const { statuses } = await agent.turn('build', [create('a'), create('b')], { approve })
  expect(statuses).toEqual(['denied', 'refused'])
  expect(toolNames(agent.requests[1])).not.toContain('write_file')
})

test('Prepare edits what it created and the manifest, and leaves source alone', async () => {
  const agent = await agentOn({ 'a.js': 'x', 'package.json': 'x' })
  const edit = (path) => call('edit_file', { path, old_text: 'x', new_text: 'y' })
  const { statuses } = await agent.turn('prepare', [
    create('b.js'),
    edit('b.js'),
    edit('package.json'),
    edit('a.js'),
  ])
  expect(statuses).toEqual(['ok', 'ok', 'ok', 'refused'])
})

test('a plan ends the turn, and building it approves its files alone', async () => {
  const agent = await agentOn({})
  const steps = [{ title: 'Add a', detail: '', files: ['./a'] }]
  const { results } = await agent.turn('plan', [
    call('propose_plan', { title: 'T', summary: '', steps }),
    'Never sent.',
  ])
  expect(agent.requests).toHaveLength(1)

  const builds = { planId: results[0].id, plan: results[0].card.plan }
  await agent.turn('build', [create('a'), create('b')], { message: { builds } })
  expect(agent.approvals.map(({ diffs }) => diffs[0].path)).toEqual(['b'])
})

test('a quick answer is one call with no tools', async () => {
  const agent = await agentOn({})
  await agent.turn('ask', [call('list_dir'), 'It is empty.'])
  await agent.turn('ask', [], { message: { quick: true } })
  expect(agent.requests.slice(2).map(toolNames)).toEqual([[]])
  expect(agent.requests[2].messages.map(({ text }) => text)).toEqual(['Go.', 'It is empty.', 'Go.'])
})

test('a subagent starts afresh, asks as its parent would, and starts no others', async () => {
  const agent = await agentOn({})
  const task = call('task', { agent: 'general', prompt: 'Make a.' })
  const { results } = await agent.turn('build', [task, create('a'), 'Made a.'])
  expect(agent.requests[1].messages).toEqual([{ role: 'user', text: 'Make a.' }])
  expect(toolNames(agent.requests[1])).not.toContain('task')
  expect(agent.approvals).toHaveLength(1)
  expect(results).toMatchObject([{ text: 'Made a.', changes: [{ path: 'a' }] }])
})

test.each([
  ['a reviewer', 'reviewer', {}],
  ['a parent that may not edit', 'general', { allowEdits: false }],
])('the subagent of %s cannot write', async (_, name, permissions) => {
  const agent = await agentOn({})
  const { results } = await agent.turn(
    'agent',
    [call('task', { agent: name, prompt: 'Write.' }), create('a')],
    { permissions },
  )
  expect(results[0].card.entries.find(({ type }) => type === 'result').status).toBe('refused')
  expect(await agent.texts()).toEqual({})
})

test('subagents that only read run side by side', async () => {
  const agent = await agentOn({})
  let release
  const bothStarted = new Promise((done) => (release = done))
  const tasks = calls(
    ...['architect', 'Code Analyzer'].map((name) => ['task', { agent: name, prompt: 'Look.' }]),
  )
  const { texts } = await agent.turn('agent', [
    tasks,
    () => bothStarted,
    () => (release('First.'), 'Second.'),
  ])
  expect(texts.sort()).toEqual(['First.', 'Second.'])
})
