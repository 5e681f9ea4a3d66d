import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { attemptReply } from './attempt'
import { provider, sse, user } from './server.fixture'

// Streams that other projects recorded from the real providers. They are not ours to include.
const FOLDER = '../shared/streams'
const PROVIDERS = { chat: 'custom', messages: 'anthropic', responses: 'openai' }

/** text: its length and its end. reasoning: its length. usage: input, output and cache hits. */
const REPLIES = {
  'chat-claude-tool-index-1.sse': { text: [11, 'Reading it.'], calls: [['read_file', '{"path": "a.txt"}']] },
  'chat-deepseek-parallel-truncated.sse': {
    calls: [
      ['page_oncall', '{"team": "platform"}'],
      ['file_report', '{"summary": '],
    ],
    usage: [434, 56, 384],
  },
  'chat-deepseek-parallel.sse': {
    calls: [
      ['lookup_harbor_label', '{}'],
      ['lookup_orchard_label', '{}'],
    ],
    usage: [404, 48, 384],
  },
  'chat-deepseek-reasoning-tool.jsonl': {
    reasoning: 191,
    calls: [['weather', '{"location": "San Francisco"}']],
    usage: [339, 83, 320],
  },
  'chat-groq-parallel.sse': {
    calls: [
      ['lookup_harbor_label', '{}'],
      ['lookup_orchard_label', '{}'],
    ],
    usage: [359, 35, 0],
  },
  'chat-groq-tool.jsonl': { calls: [['weather', '{}']], usage: [210, 15, 0] },
  'chat-llamacpp-parallel.sse': {
    calls: [
      ['lookup_harbor_label', '{}'],
      ['lookup_orchard_label', '{}'],
    ],
    usage: [286, 42, 0],
  },
  'chat-llamacpp-tool-truncated.sse': { calls: [['record', '{"note": "The']], usage: [165, 20, 164] },
  'chat-mistral-parallel.sse': {
    calls: [
      ['lookup_harbor_label', '{}'],
      ['lookup_orchard_label', '{}'],
    ],
    usage: [213, 16, 0],
  },
  'chat-mistral-reasoning.sse': { text: [3, '144'], reasoning: 174, usage: [31, 66, 0] },
  'chat-mistral-tool-empty-name.jsonl': {
    calls: [['webSearchTool', '{"query": "current Berlin weather"}']],
    usage: [171, 14, 128],
  },
  'chat-mistral-tool-no-index.jsonl': {
    calls: [['weather', '{"location": "San Francisco"}']],
    usage: [124, 22, 0],
  },
  'chat-ollama-reasoning-tool.sse': {
    reasoning: 439,
    calls: [['weather', '{"latitude":"52.5200","longitude":"13.4050"}']],
    usage: [195, 140, 0],
  },
  'chat-openai-parallel.sse': {
    calls: [
      ['get_country', '{}'],
      ['get_product_name', '{}'],
    ],
    usage: [364, 40, 0],
  },
  'chat-openai-text.sse': { text: [32, 'he UK is London.'], usage: [78, 9, 0] },
  'chat-openrouter-reasoning-tool.sse': {
    reasoning: 211,
    calls: [['reasoning_weather', '{"city": "Berlin"}']],
    usage: [626, 106, 0],
  },
  'chat-openrouter-text-cache.sse': { text: [6, 'Hello!'], usage: [254, 5, 0] },
  'chat-qwen-reasoning.jsonl': { text: [816, ' \n\n**Answer: 3**'], reasoning: 3301, usage: [24, 1355, 0] },
  'chat-qwen-tool.jsonl': { calls: [['weather', '{"location": "San Francisco"}']], usage: [295, 22, 0] },
  'chat-xai-reasoning-tool.jsonl': {
    reasoning: 1069,
    calls: [['weather', '{"location":"San Francisco"}']],
    usage: [307, 253, 306],
  },
  'chat-zai-reasoning.sse': { text: [1, '4'], reasoning: 2173, usage: [13, 564, 0] },
  'messages-anthropic-parallel.sse': {
    calls: [
      ['favorite_color', '{"_person": "Joe"}'],
      ['favorite_color', '{"_person": "Hadley"}'],
    ],
    usage: [608, 94, 0],
  },
  'messages-anthropic-text.jsonl': { text: [108, 'n help you with?'], usage: [12, 30, 0] },
  'messages-anthropic-thinking.sse': {
    text: [1253, 'to this paradox?'],
    reasoning: 1476,
    usage: [80, 638, 0],
  },
  'messages-anthropic-tool-no-args.jsonl': {
    text: [35, 'ue list for you.'],
    calls: [['updateIssueList', '{}']],
    usage: [565, 48, 0],
  },
  'messages-anthropic-tool.sse': {
    calls: [['weather', '{"latitude": "52.5200", "longitude": "13.4050"}']],
    usage: [633, 75, 0],
  },
  'responses-lmstudio-tool.jsonl': {
    text: [67, 'ancisco for you.'],
    reasoning: 242,
    calls: [['weather', '{"location":"San Francisco"}']],
    usage: [182, 61, 2],
  },
  'responses-openai-reasoning-tool.sse': {
    calls: [['weather', '{"latitude":"52.5200","longitude":"13.4050"}']],
    usage: [87, 339, 0],
  },
  'responses-openai-text.sse': { text: [46, 'C, wind 10 km/h.'], usage: [458, 306, 0] },
}

const FAILURES = {
  'chat-groq-error-midstream.sse': ['outage', 'Tool call validation failed'],
  'chat-openrouter-error-midstream.sse': ['refused', 'Token limit reached'],
  'responses-openai-error.jsonl': ['quota', 'You exceeded your current quota'],
}

async function replay(file) {
  const recorded = readFileSync(`${FOLDER}/${file}`, 'utf8')
  const events = () =>
    recorded
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const { config } = await provider(PROVIDERS[file.split('-')[0]], [
    file.endsWith('.sse') ? recorded : sse(...events()),
  ])
  const attempt = { config, sendsExtras: true, onEvent() {}, signal: new AbortController().signal }
  return attemptReply({ system: '', tools: [], messages: [user('Hi')] }, attempt)
}

describe.skipIf(!existsSync(FOLDER))(`the recordings in ${FOLDER}`, () => {
  test('each one in our three protocols has an expected result', () => {
    const files = readdirSync(FOLDER).filter((file) => file.split('-')[0] in PROVIDERS)
    expect(files.sort()).toEqual(Object.keys({ ...REPLIES, ...FAILURES }).sort())
  })

  test.each(Object.keys(REPLIES))('%s replays to its text, calls and usage', async (file) => {
    const { text, reasoning, calls, usage, finish } = await replay(file)
    expect({
      text: text ? [text.length, text.slice(-16)] : undefined,
      reasoning: reasoning?.length,
      calls: calls.length > 0 ? calls.map(({ name, args }) => [name, args]) : undefined,
      usage: usage && [usage.input, usage.output, usage.cacheRead],
    }).toEqual(REPLIES[file])
    expect(finish).toBe(file.includes('truncated') ? 'length' : 'stop')
  })

  test.each(Object.keys(FAILURES))('%s fails in the words of the provider', async (file) => {
    const [kind, words] = FAILURES[file]
    await expect(replay(file)).rejects.toMatchObject({ kind, message: expect.stringContaining(words) })
  })
})
