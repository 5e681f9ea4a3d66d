import { describe, expect, test } from 'vitest'
import { chatText, chunk, failing, provider, result, said, sse, talkTo, user } from './server.fixture'

const CALL = { index: 0, id: 'call_1', function: { name: 'read_file', arguments: '{}' } }
const chatCall = (...deltas) => sse(...deltas.map((it) => chunk(it)), chunk({ tool_calls: [CALL] }, 'stop'))
const block = (index, content_block, ...deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
]
const item = (output_index, it) => ({ type: 'response.output_item.done', output_index, item: it })
const detail = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] })
const SIGNED = { google: { thought_signature: 'SEAL' } }

/** For each provider: a reply with a call, whose reasoning must go back with the word SEAL in it. */
const REPLIES = {
  deepseek: chatCall({ reasoning_content: 'SEAL' }),
  gemini: sse(chunk({ tool_calls: [{ ...CALL, index: undefined, extra_content: SIGNED }] }, 'stop')),
  openrouter: chatCall(detail({ text: 'H' }), detail({ text: 'm' }), detail({ signature: 'SEAL' })),
  anthropic: sse(
    {
      type: 'message_start',
      message: { usage: { input_tokens: 5, cache_read_input_tokens: 70, cache_creation_input_tokens: 25 } },
    },
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Hm' },
      { type: 'signature_delta', signature: 'SEAL' },
    ),
    ...block(1, { type: 'tool_use', id: 'call_1', name: 'read_file' }),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9 } },
  ),
  openai: sse(
    item(0, { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'SEAL' }),
    item(1, { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'read_file', arguments: '{}' }),
    { type: 'response.completed', response: { status: 'completed' } },
  ),
}

const after = (reply) => [user('Hi'), said(reply), result(reply.calls[0].id)]
const historyIn = ({ body }) => (body.messages ?? body.input).filter(({ role }) => role !== 'system')

async function sentTo(id, messages, settings) {
  const { ask, requests } = await provider(id, [REPLIES[id] ?? chatText('Hi')], settings)
  await ask(messages)
  return requests[0]
}

describe('reasoning', () => {
  test.each([
    ['deepseek', [{ reasoning_content: 'SEAL' }]],
    ['gemini', [{ tool_calls: [{ extra_content: SIGNED }] }]],
    ['openrouter', [detail({ text: 'Hm', signature: 'SEAL' })]],
    [
      'anthropic',
      [
        {
          content: [
            { type: 'thinking', thinking: 'Hm', signature: 'SEAL' },
            { type: 'tool_use', input: {} },
          ],
        },
      ],
    ],
    [
      'openai',
      [
        { id: 'rs_1', encrypted_content: 'SEAL' },
        { id: 'fc_1', call_id: 'call_1' },
      ],
    ],
  ])('goes back to %s as it demands, also after being stored', async (id, expected) => {
    const { ask, requests } = await provider(id, [REPLIES[id]])
    await ask(after(structuredClone(await ask())))
    expect(historyIn(requests[1]).slice(1, -1)).toMatchObject(expected)
  })

  test.each(Object.keys(REPLIES))('from %s goes to no other provider, server or model', async (id) => {
    const author = await provider(id, [REPLIES[id]])
    const history = after(await author.ask())
    await talkTo([{ ...author.config, name: 'another' }]).ask(history)
    const requests = [author.requests[1]]
    for (const other of Object.keys(REPLIES)) requests.push(await sentTo(other, history))
    for (const request of requests) {
      expect(JSON.stringify(request.body)).toContain('call_1')
      expect(JSON.stringify(request.body)).not.toMatch(/SEAL|fc_1/)
    }
  })

  test('that the server no longer accepts is left out, and the turn goes on', async () => {
    const refusal = failing(400, { error: { message: 'Invalid `signature` in `thinking` block' } })
    const { ask, requests } = await provider('anthropic', [REPLIES.anthropic, refusal, REPLIES.anthropic])
    await ask(after(await ask()))
    expect(requests.map(({ body }) => JSON.stringify(body).includes('SEAL'))).toEqual([false, true, false])
  })
})

describe("another provider's reply", () => {
  const id = `functions.read_file:${'0'.repeat(60)}`
  const history = [
    ...after({ calls: [{ id, name: 'read_file', args: '{"pa' }] }),
    user('Go on'),
    said({}),
    user('Well?'),
  ]

  test('gets the stand-ins that Gemini and DeepSeek need', async () => {
    const [, gemini] = historyIn(await sentTo('gemini', history))
    expect(gemini.tool_calls[0].extra_content.google.thought_signature).toBe(
      'skip_thought_signature_validator',
    )
    expect(historyIn(await sentTo('deepseek', history))[1].reasoning_content).toBe('')
  })

  test("meets Mistral's rules for ids, order and fields", async () => {
    const request = await sentTo('mistral', history, { maxOutputTokens: 50 })
    const messages = historyIn(request)
    expect(messages.map(({ role }) => role).join(' ')).toBe('user assistant tool assistant user user')
    expect(messages[1].tool_calls).toMatchObject([
      { id: messages[2].tool_call_id, function: { arguments: '{}' } },
    ])
    expect(messages[2].tool_call_id).toMatch(/^[a-z\d]{9}$/)
    expect(Object.keys(request.body).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'tools'])
  })

  test('has ids that Messages and Responses take, and no empty turn', async () => {
    const [, asked, answered, ...rest] = historyIn(await sentTo('anthropic', history))
    expect(asked.content[0].id).toMatch(/^\w{1,64}$/)
    expect(answered.content).toMatchObject([
      { tool_use_id: asked.content[0].id },
      { text: 'Go on' },
      { text: 'Well?' },
    ])
    expect(rest).toEqual([])
    const [, call, output] = historyIn(await sentTo('openai', history))
    expect(call.call_id).toMatch(/^\w{1,64}$/)
    expect(output.call_id).toBe(call.call_id)
  })
})

describe('images', () => {
  const image = { mediaType: 'image/png', base64: 'AAAA' }
  const url = 'data:image/png;base64,AAAA'
  const calls = ['a', 'b'].map((id) => ({ id, name: 'read_file', args: '{}' }))
  const history = [user('Look', [image]), said({ calls }), result('a', 'Shot', [image]), result('b')]

  test('follow all the results of a reply in Chat Completions', async () => {
    const content = [{ type: 'text' }, { image_url: { url } }]
    expect(historyIn(await sentTo('custom', history))).toMatchObject([
      { content },
      {},
      { role: 'tool' },
      { role: 'tool' },
      { role: 'user', content },
    ])
  })

  test('give way to a note for a model that refuses them, so that the chat can go on', async () => {
    const refusal = failing(400, { error: { message: 'unknown variant `image_url`, expected `text`' } })
    const { ask, requests } = await provider('deepseek', [refusal, chatText('I cannot see it.')])
    await ask(history)
    expect(JSON.stringify(requests[1].body)).not.toContain('AAAA')
    expect(historyIn(requests[1])[0].content).toMatch(/^Look.*left out/s)
  })

  test('stay in their result in Messages and Responses', async () => {
    const blocks = [{ type: 'text' }, { source: { media_type: 'image/png', data: 'AAAA' } }]
    expect(historyIn(await sentTo('anthropic', history))).toMatchObject([
      { content: blocks },
      {},
      { content: [{ content: blocks }, {}] },
    ])
    const parts = [{ type: 'input_text' }, { image_url: url }]
    expect(historyIn(await sentTo('openai', history))).toMatchObject([
      { content: parts },
      {},
      {},
      { output: parts },
      {},
    ])
  })
})

describe('the prompt cache', () => {
  const unmarked = (value) =>
    JSON.parse(JSON.stringify(value, (key, it) => (key === 'cache_control' ? undefined : it)))
  const isMarked = (value) => JSON.stringify(value).includes('cache_control')

  async function fourSteps(id, name) {
    const { ask, requests } = await provider(id, [REPLIES[id] ?? chatCall()], { name })
    const history = [user('Hi')]
    for (let step = 0; step < 4; step++) history.push(...after(await ask(history)).slice(1))
    return requests
  }

  test.each([...Object.keys(REPLIES), 'mistral', 'custom'])(
    'stays warm at %s: each request extends the last',
    async (id) => {
      const bodies = (await fourSteps(id, 'anthropic/claude')).map(({ body }) => unmarked(body))
      const list = id === 'openai' ? 'input' : 'messages'
      for (const [step, body] of bodies.slice(1).entries()) {
        const last = bodies[step]
        expect(body[list].length).toBeGreaterThan(last[list].length)
        expect(JSON.stringify({ ...body, [list]: body[list].slice(0, last[list].length) })).toBe(
          JSON.stringify(last),
        )
      }
    },
  )

  test.each([
    ['anthropic', 'claude'],
    ['openrouter', 'anthropic/claude'],
    ['qwen', 'qwen3-coder-plus'],
  ])('is marked for %s after the instructions, at the last end and at the new one', async (id, name) => {
    const request = (await fourSteps(id, name)).at(-1)
    expect(isMarked(request.body.system ?? request.body.messages[0])).toBe(true)
    expect(historyIn(request).map(isMarked)).toEqual([false, false, false, false, true, false, true])
  })

  test('is not marked for a model that caches by itself', async () => {
    expect(isMarked(await fourSteps('openrouter', 'openai/gpt-5'))).toBe(false)
  })

  test("counts towards the input, which Anthropic's own figure leaves out", async () => {
    const { ask } = await provider('anthropic', [REPLIES.anthropic], { name: 'claude-haiku-4-5' })
    const cost = expect.closeTo((5 * 1 + 70 * 0.1 + 25 * 1.25 + 9 * 5) / 1e6, 10)
    expect((await ask()).usage).toEqual({ input: 100, cacheRead: 70, cacheWrite: 25, output: 9, cost })
  })
})

test.each(['anthropic', 'openai'])(
  'a stream from %s that lacks its last event is tried again',
  async (id) => {
    const cut = REPLIES[id].slice(0, REPLIES[id].lastIndexOf('event: '))
    const { ask, requests } = await provider(id, [cut, REPLIES[id]])
    expect((await ask()).calls).toHaveLength(1)
    expect(requests).toHaveLength(2)
  },
)
