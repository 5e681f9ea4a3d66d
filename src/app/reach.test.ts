import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MODES } from '../modes/table'
import { MEMORY_LIMITS, memoriesIn, saveMemory } from '../protocol/memory'
import { CATALOGUE } from '../tools/catalogue'
import { mcpTools } from '../tools/mcp/mcp-tools'
import { memoryService } from '../turns/memory'
import { agentOn, call } from './agent.fixture'

function settingsInMemory() {
  const values = new Map()
  return {
    get: (setting) => setting.schema.parse(values.get(setting)),
    set: async (setting, value) => void values.set(setting, value),
  }
}

const serverOf = (name, tools) => ({
  name,
  url: 'https://example.com/mcp',
  isOn: true,
  trusted: true,
  switchedOff: [],
  tools: tools.map((tool) => ({ name: tool, parameters: {}, reads: tool.startsWith('get') })),
})

const memory = { title: 'Indent', text: 'Use tabs.', shared: false }
const live = new AbortController().signal

test('no run of calls in a read-only mode changes files, memory or anything behind an MCP tool', async () => {
  const tools = [...CATALOGUE, ...mcpTools([serverOf('db', ['get_rows', 'drop_rows'])])]
  const writing = [
    call('remember', memory),
    call('remember', { ...memory, shared: true }),
    call('mcp_db_drop_rows'),
    call('task', { agent: 'general', prompt: 'Write.' }),
    call('propose_automation', { title: 'a', prompt: 'a', trigger: 'hand', mode: 'agent' }),
  ]
  const reading = [
    call('mcp_db_get_rows'),
    call('recall', memory),
    call('read_web_page', { url: 'https://example.com' }),
  ]

  async function changesBy(mode, calls, permissions) {
    const agent = await agentOn({ a: 'a' }, { tools })
    const changes = []
    const services = {
      memory: { remember: () => void changes.push('memory') },
      notes: { all: () => [memory] },
      web: { check: (url) => ({ url }), read: () => ({ text: 'Page', length: 4 }) },
      mcp: { call: (_, { reads }) => (reads || changes.push('mcp'), { text: 'Rows', images: [] }) },
    }
    const { results } = await agent.turn(mode, [...calls], { services, permissions })
    return [...changes, ...results.flatMap(({ card }) => card?.kind ?? []), ...agent.log.at(-1).receipt]
  }

  const modes = fc.constantFrom('ask', 'plan', 'assess')
  const permissions = fc.record({
    autoApprove: fc.boolean(),
    profile: fc.constantFrom('standard', 'trusted'),
  })
  const property = fc.property(
    modes,
    fc.shuffledSubarray([...writing, ...reading]),
    permissions,
    async (...given) => {
      expect(await changesBy(...given)).toEqual([])
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 30 })
  expect(await changesBy('agent', writing.toSpliced(3, 1))).toEqual(['memory', 'memory', 'mcp', 'automation'])
})

test.each([
  ['Ask', ['ask'], live],
  ['Assess', ['assess'], live],
  ['a turn that the user has switched to Plan', ['agent', 'plan'], live],
  ['a turn that has ended', ['agent'], AbortSignal.abort()],
])('memory itself refuses a write from %s', async (_, modes, signal) => {
  const settings = settingsInMemory()
  const service = memoryService(settings, { rights: () => modes.map((mode) => MODES[mode].rights), signal })
  await expect(service.remember(memory)).rejects.toThrow('may not write')
  expect(memoriesIn(settings)).toEqual([])
})

test('a title names one memory whatever its case or accents, and empty text deletes it', async () => {
  const settings = settingsInMemory()
  const service = memoryService(settings, { rights: () => [MODES.prepare.rights], signal: live })
  await service.remember({ ...memory, title: 'Café' })
  await service.remember({ ...memory, title: ' cafe\u0301', text: 'New.' })
  expect(memoriesIn(settings).map(({ text }) => text)).toEqual(['New.'])
  await service.remember({ ...memory, title: 'CAFÉ', text: '' })
  expect(memoriesIn(settings)).toEqual([])
})

test('past a limit a memory is refused, and the rest stay', async () => {
  const settings = settingsInMemory()
  for (let count = 0; count < MEMORY_LIMITS.count; count++)
    await saveMemory(settings, { ...memory, title: `${count}` })
  await expect(saveMemory(settings, memory)).rejects.toThrow('the limit')
  await expect(saveMemory(settings, { ...memory, title: '0', text: 'a'.repeat(20_001) })).rejects.toThrow(
    'Split it',
  )
  expect(memoriesIn(settings).map(({ text }) => text)).toEqual(Array(MEMORY_LIMITS.count).fill(memory.text))
})

test('MCP tools get names that every provider takes, apart from each other and from built-in tools', async () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 90, size: 'max' }),
    fc.constantFrom('a', 'a_2', 'shell'),
  )
  const property = fc.property(fc.array(fc.tuple(name, fc.array(name))), (servers) => {
    const names = [...CATALOGUE, ...mcpTools(servers.map((it) => serverOf(...it)))].map((tool) => tool.name)
    expect(names.filter((it) => !/^[a-z]\w{0,63}$/.test(it))).toEqual([])
    expect(new Set(names).size).toBe(names.length)
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})
