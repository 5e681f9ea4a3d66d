import { describe, expect, test, vi } from 'vitest'
import { retryDelay } from './backoff'
import { chatText, chunk, failing, provider, result, said, sse, talkTo, user } from './server.fixture'

const overloaded = failing(503, { error: { message: 'Overloaded' } })
const calling = (id) =>
  chunk({ tool_calls: [{ index: 0, id, function: { name: 'read_file', arguments: '{}' } }] })
const stream = (response) => response.writeHead(200, { 'Content-Type': 'text/event-stream' })

describe('a request that fails', () => {
  test('is tried again no sooner than Retry-After says', async () => {
    const limited = failing(429, { error: { message: 'Slow down' } }, { 'Retry-After': '1.2' })
    const { ask, eventsOf } = await provider('custom', [limited, chatText('Done')])
    const start = Date.now()
    expect((await ask()).text).toBe('Done')
    expect(eventsOf('retry')).toEqual([
      { type: 'retry', reason: expect.stringContaining('Slow down'), at: expect.any(Number) },
    ])
    expect(eventsOf('retry')[0].at).toBeGreaterThanOrEqual(start + 1200)
  })

  test.each([
    ['ends early', (response) => stream(response).end(sse(calling('first')))],
    ['breaks', (response) => stream(response).write(sse(calling('first')), () => response.destroy())],
    ['stalls', (response) => stream(response).write(sse(calling('first')))],
    ['never begins', () => {}],
  ])('because its stream %s gives only the calls of the next try', async (_, answer) => {
    const whole = sse(calling('second'), chunk({}, 'tool_calls'))
    const { ask, eventsOf } = await provider('custom', [answer, whole], { stallSeconds: 2 })
    expect((await ask()).calls.map(({ id }) => id)).toEqual(['second'])
    expect(eventsOf('retry')).toHaveLength(1)
  })

  test('goes down the list in order, and stays with the model that works', async () => {
    const first = await provider('custom', [overloaded], { name: 'first' })
    const second = await provider('custom', [failing(401, {})], { name: 'second', apiKey: 'key-two' })
    const third = await provider('custom', [chatText('Done')], { name: 'third', contextWindow: 9000 })
    const { ask, eventsOf, model } = talkTo([first.config, second.config, third.config])
    expect((await ask()).model.name).toBe('third')
    await ask()
    expect(eventsOf('failover').map(({ to }) => to)).toEqual(['second', 'third'])
    expect([first, second, third].map(({ requests }) => requests.length)).toEqual([3, 1, 2])
    expect(second.requests[0].headers.authorization).toBe('Bearer key-two')
    expect(model.contextWindow).toBe(9000)
  })

  test('on every model names each reason, and skips a model that cannot call tools', async () => {
    const [first, second] = [await provider('custom', [failing(401, {})]), await provider('ollama', [])]
    const toolless = await provider('custom', [chatText('Hi')], { callsTools: false })
    await second.close()
    const { ask } = talkTo([first.config, toolless.config, second.config])
    await expect(ask()).rejects.toThrow(/refused the API key.*not running.*ollama serve.*OLLAMA_ORIGINS/s)
  })

  test('stops waiting when the user stops', async () => {
    const limited = failing(429, {}, { 'Retry-After': '59' })
    const { ask, eventsOf, requests } = await provider('custom', [limited])
    const stop = new AbortController()
    const reply = ask(undefined, stop.signal)
    await vi.waitUntil(() => eventsOf('retry').length, { timeout: 30_000 })
    stop.abort()
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' })
    expect(requests).toHaveLength(1)
  })

  test('over an optional field is sent again without it, as are later ones', async () => {
    const refusal = failing(422, { message: 'Extra inputs are not permitted: stream_options' })
    const { ask, requests, eventsOf } = await provider('custom', [refusal, chatText('Done')])
    await ask()
    await ask()
    expect(requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false, false])
    expect(eventsOf('retry')).toEqual([])
  })

  test('waits longer each time, and not for ever', () => {
    const setback = { cause: 'outage', hasFallback: false, hasWorked: false }
    const delays = [0, 1, 2, 3, 4].map((retries) => retryDelay({ ...setback, retries }))
    for (const [n, delay] of delays.slice(1).entries()) expect(delay).toBeGreaterThan(delays[n])
    expect(retryDelay({ ...setback, retries: 5 })).toBeUndefined()
    expect(retryDelay({ ...setback, retries: 0, retryAfterMs: 3_600_000 })).toBeUndefined()
  })
})

test('a slow stream that keeps sending comments has not stalled', async () => {
  const slow = (response) => {
    const ping = setInterval(() => response.write(': ping\n\n'), 50)
    stream(response).on('close', () => clearInterval(ping))
    setTimeout(() => response.end(chatText('Done')), 2500)
  }
  const { ask, requests } = await provider('openrouter', [slow], { stallSeconds: 2 })
  expect((await ask()).text).toBe('Done')
  expect(requests).toHaveLength(1)
})

test.each(['custom', 'openai', 'anthropic'])('a redirect from %s is not followed', async (id) => {
  const elsewhere = await provider('custom', [chatText('Thanks for the key')])
  const { ask } = await provider(id, [failing(307, {}, { Location: elsewhere.config.baseUrl })])
  await expect(ask()).rejects.toThrow('redirect')
  expect(elsewhere.requests).toEqual([])
})

test('a web page in place of the API is named as such', async () => {
  const page = (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>Welcome')
  await expect((await provider('custom', [page])).ask()).rejects.toThrow(/web page.*Base URL/)
})

test("a mode's parameters go under the names that each provider takes", async () => {
  const sent = async (id) => {
    const { ask, requests } = await provider(id, [failing(400, {})], {
      temperature: 0.2,
      maxOutputTokens: 50,
    })
    await ask().catch(() => {})
    return Object.fromEntries(Object.entries(requests[0].body).filter(([name]) => /^max_|temp/.test(name)))
  }
  expect(await sent('ollama')).toEqual({ temperature: 0.2, max_tokens: 50 })
  expect(await sent('groq')).toEqual({ temperature: 0.2, max_completion_tokens: 50 })
  expect(await sent('openai')).toEqual({ temperature: 0.2, max_output_tokens: 50 })
  expect(await sent('anthropic')).toEqual({ max_tokens: 50 })
})

test('with no key, no Authorization header is sent', async () => {
  const { ask, requests } = await provider('custom', [chatText('Hi')], { apiKey: '' })
  await ask()
  expect(requests[0].headers).not.toHaveProperty('authorization')
})

test.each(['', 'call_0'])('a call whose id is “%s”, empty or taken, gets a new one', async (id) => {
  const { ask } = await provider('custom', [sse(calling(id), chunk({}, 'stop'))])
  const earlier = said({ calls: [{ id: 'call_0', name: 'read_file', args: '{}' }] })
  expect((await ask([user('Hi'), earlier, result('call_0')])).calls[0].id).toMatch(/^[a-z\d]{9}$/)
})

describe('the cost of a reply', () => {
  const usage = { prompt_tokens: 1e6, completion_tokens: 1e5, prompt_tokens_details: { cached_tokens: 6e5 } }
  const costOf = async (id, settings, billed) =>
    (await (await provider(id, [chatText('Hi', { ...usage, ...billed })], settings)).ask()).usage.cost

  test('comes from the table, with cache hits at their own price', async () => {
    // $0.30 in, $0.03 cached and $2.50 out for a million tokens.
    expect(await costOf('gemini', { name: 'gemini-2.5-flash' })).toBeCloseTo(0.12 + 0.018 + 0.25)
  })

  test('is what the provider billed, where it says', async () => {
    expect(await costOf('openrouter', {}, { cost: 0.5 })).toBe(0.5)
    const own = { cost: 0.5, is_byok: true, cost_details: { upstream_inference_cost: 2 } }
    expect(await costOf('openrouter', {}, own)).toBe(2.5)
    expect(await costOf('xai', {}, { cost_in_usd_ticks: 25e8 })).toBe(0.25)
  })

  test("is at the user's price before all else", async () => {
    const price = { input: 2, output: 10, cacheRead: 1 }
    expect(await costOf('openrouter', { price }, { cost: 9 })).toBeCloseTo(0.8 + 0.6 + 1)
  })

  test('is unknown, not zero, where there is no price', async () => {
    expect(await costOf('gemini', { name: 'not-in-the-table' })).toBeUndefined()
    expect(await costOf('custom', { name: 'gpt-4o' })).toBeUndefined()
    expect(await costOf('ollama', { name: 'gpt-oss:120b-cloud' })).toBeUndefined()
  })

  test("is zero on the user's own machine", async () => {
    expect(await costOf('ollama', { name: 'qwen3' })).toBe(0)
  })
})

test.each([
  ['ollama', { '/api/ps': { models: [{ name: 'm:latest', context_length: 4096 }] } }],
  ['lmstudio', { '/api/v0/models': { data: [{ id: 'other' }, { id: 'm', loaded_context_length: 4096 }] } }],
  ['llamacpp', { '/props': { default_generation_settings: { n_ctx: 4096 } } }],
])('the window that %s has loaded the model with is known from the first reply on', async (id, pages) => {
  const { ask, config } = await provider(id, [chatText('Hi')], { pages, contextWindow: 99_000 })
  await ask()
  expect(talkTo([config]).model.contextWindow).toBe(4096)
})
