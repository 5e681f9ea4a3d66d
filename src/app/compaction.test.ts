import { expect, test } from 'vitest'
import { planToMarkdown } from '../chat/plan'
import { ContextOverflow } from '../protocol/model'
import { agentOn, call } from './agent.fixture'

const prose = (characters, word = 'word') => `${word} and more\n`.repeat(characters / (word.length + 10))
const read = (path) => call('read_file', { path })
const compactions = ({ log }) => log.filter(({ type }) => type === 'compaction').map(({ steps }) => steps)
const isSummary = ({ system }) => system.startsWith('You summarise')

/** Plays `replies` as a server would that rejects unpaired calls and anything over `tokens`. */
const strictServer = (tokens, replies) => (request) => {
  const made = request.messages.flatMap((message) => message.calls?.map(({ id }) => id) ?? [])
  expect(request.messages.flatMap(({ callId }) => callId ?? [])).toEqual(made)
  if (JSON.stringify(request).length / 4 > tokens) throw new ContextOverflow('maximum context length')
  return isSummary(request) ? 'Work has begun.' : (replies.shift() ?? 'Done.')
}

test('a model with an 8k window that nobody told us of reads a 1 MB line and a long file, and goes on', async () => {
  const agent = await agentOn({ line: 'x'.repeat(2 ** 20), long: prose(60_000) })
  const edit = call('write_file', { path: 'out', content: 'ok' })
  const { outcome } = await agent.turn('agent', strictServer(8192, [read('line'), read('long'), edit]))
  expect(outcome).toEqual({ kind: 'done' })
  expect(await agent.texts()).toHaveProperty('out', 'ok')
  expect(agent.requests.some(isSummary)).toBe(false)
})

test('clipping old results comes first, and spares the newest', async () => {
  const files = Object.fromEntries(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => [name, prose(15_000, name)]))
  const agent = await agentOn(files, { contextWindow: 32_000 })
  await agent.turn('ask', strictServer(32_000, Object.keys(files).map(read)))
  expect(compactions(agent)).toEqual([1])
  expect(agent.requests.every(({ messages }) => !messages.at(-1).text.includes('left out'))).toBe(true)
})

test('reads that a later one supersedes go before any other is blanked', async () => {
  const names = Array.from({ length: 6 }, (_, index) => `${index}`)
  const agent = await agentOn(Object.fromEntries(names.map((name) => [name, prose(2000, name)])), {
    contextWindow: 16_000,
  })
  await agent.turn('ask', strictServer(16_000, [...names, ...names, ...names, ...names].map(read)))
  expect(compactions(agent)[0]).toBe(2)
})

test('old results are blanked when there are too many to clip', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `${index}`)
  const agent = await agentOn(Object.fromEntries(names.map((name) => [name, prose(2000, name)])), {
    contextWindow: 16_000,
  })
  await agent.turn('ask', strictServer(16_000, names.map(read)))
  expect(new Set(compactions(agent))).toEqual(new Set([3]))
})

test('old turns give way to a summary, and the rules stay', async () => {
  const agent = await agentOn({}, { contextWindow: 16_000 })
  const context = [{ kind: 'rules', label: 'AGENTS.md', text: 'Use tabs.' }]
  for (let turns = 0; turns < 12; turns++) {
    const message = { text: `Question ${turns}.`, context: turns === 0 ? context : [] }
    await agent.turn('ask', strictServer(16_000, [prose(5000)]), { message })
  }
  expect(compactions(agent)).toEqual([4])
  const sent = JSON.stringify(agent.requests.at(-1))
  for (const kept of ['Work has begun.', 'Use tabs.', 'Question 11.']) expect(sent).toContain(kept)
  expect(sent).not.toContain('Question 0.')
})

test('a summary in the middle of a build keeps every step of the plan, and what is done', async () => {
  const steps = Array.from({ length: 7 }, (_, index) => ({
    title: `Step ${index + 1}`,
    detail: '',
    files: [`${index + 1}`],
  }))
  const plan = { title: 'Seven', summary: '', steps, risks: [], checks: [] }
  const agent = await agentOn({}, { contextWindow: 16_000 })
  const musing = Array.from({ length: 4 }, (_, index) => ({
    ...call('glob', { pattern: `${index}` }),
    text: prose(12_000),
  }))
  const replies = [call('write_file', { path: '1', content: 'x' }), ...musing]
  await agent.turn('build', strictServer(16_000, replies), {
    message: { text: planToMarkdown(plan), builds: { planId: 'p', plan } },
  })
  expect(compactions(agent)).toContain(5)
  expect(agent.requests.at(-1).messages[0].text).toMatch(
    /1\. \[x\] \*\*Step 1.*2\. \[ \].*7\. \[ \] \*\*Step 7/s,
  )
})

test('a message that cannot fit ends the turn with what to do, and the next one goes through', async () => {
  const agent = await agentOn({})
  const { outcome } = await agent.turn('ask', strictServer(8192, []), { message: { text: prose(100_000) } })
  expect(outcome).toEqual({ kind: 'error', message: expect.stringContaining('Shorten the message') })
  expect((await agent.turn('ask', strictServer(8192, []))).outcome).toEqual({ kind: 'done' })
})

test.each([
  [3, { text: '' }],
  [5, { text: prose(3000) }],
])("step %i keeps the images of the turn's own request, and later drops them", async (step, reply) => {
  const names = Array.from({ length: 30 }, (_, index) => `${index}`)
  const agent = await agentOn(Object.fromEntries(names.map((name) => [name, prose(2000, name)])), {
    contextWindow: 16_000,
  })
  const work = () =>
    strictServer(
      16_000,
      names.map((name) => ({ ...read(name), ...reply })),
    )
  const imagesSent = () => agent.requests.at(-1).messages.flatMap(({ images = [] }) => images)
  const images = [{ mediaType: 'image/png', base64: 'AAAA' }]
  await agent.turn('ask', work(), { message: { images } })
  expect(compactions(agent)).toContain(step)
  expect(imagesSent()).toEqual(images)
  await agent.turn('ask', work())
  expect(imagesSent()).toEqual([])
})

test('a summary is made from all of the one before it, however long the rules are', async () => {
  const agent = await agentOn({}, { contextWindow: 40_000 })
  const summary = `${prose(7000)}Left to do: the parser.`
  const server = (request) => (isSummary(request) ? summary : prose(30_000))
  const context = [{ kind: 'rules', label: 'AGENTS.md', text: prose(20_000) }]
  for (let turns = 0; turns < 9; turns++)
    await agent.turn('ask', server, { message: { context: turns === 0 ? context : [] } })
  expect(agent.requests.filter(isSummary)[1].messages[0].text).toContain('Left to do: the parser.')
})

test('a window that one turn has run into holds for the next', async () => {
  const agent = await agentOn({ long: prose(60_000) })
  await agent.turn('ask', strictServer(8192, [read('long')]))
  const { texts } = await agent.turn('ask', strictServer(8192, [read('long')]))
  expect(texts[0].length).toBeLessThan(15_000)
})
