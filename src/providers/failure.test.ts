import { expect, test } from 'vitest'
import { ContextOverflow } from '../protocol/model'
import { classify } from './failure'
import { failing, provider } from './server.fixture'

test.each([
  ['Your input exceeds the context window of this model.', undefined],
  ["This model's maximum context length is 128000 tokens. However, you requested 130000 tokens.", 128_000],
  ['prompt is too long: 213462 tokens > 200000 maximum', 200_000],
  ['The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)', 1_048_575],
  ["This model's maximum prompt length is 131,072 but the request contains 537812 tokens.", 131_072],
  ['Please reduce the length of the messages or completion.', undefined],
  ['Prompt contains 40000 tokens, too large for model with 32768 maximum context length', 32_768],
  ['Range of input length should be [1, 129024]', 129_024],
  ['request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it', 8192],
  ['The number of tokens to keep from the initial prompt is greater than the context length', undefined],
  ['Prompt too long', undefined],
])('“%s” is an overflow, and is not retried', async (message, contextWindow) => {
  const { ask, requests } = await provider('custom', [failing(400, { error: { message } })])
  const error = await ask().catch((it) => it)
  expect(error).toBeInstanceOf(ContextOverflow)
  expect(error.contextWindow).toBe(contextWindow)
  expect(requests).toHaveLength(1)
})

test.each([
  [400, 'API key not valid. Please pass a valid API key.', 'key'],
  [404, "model 'qwen9' not found", 'missing-model'],
  [400, 'Invalid model: mistral-huge', 'missing-model'],
  [400, 'gemma:2b does not support tools', 'no-tools'],
  [500, 'tools param requires --jinja flag', 'no-tools'],
  [404, 'No endpoints found that support tool use.', 'no-tools'],
  [400, 'Image content in a tool message is not supported', 'refused'],
  [404, 'page not found', 'wrong-url'],
  [429, 'Too many tokens a minute. Please reduce the length of your prompt.', 'rate-limit'],
  [429, 'insufficient_quota', 'quota'],
  [529, 'Overloaded', 'outage'],
  [503, 'The model server for this key was not found in time', 'outage'],
])('%i “%s” is %s', (status, message, kind) => {
  expect(classify({ status, message, error: { message } }).kind).toBe(kind)
})

test.each([
  ['gemini', [{ error: { code: 400, message: 'Bad thing.' } }]],
  ['mistral', { object: 'error', message: 'Bad thing.' }],
  ['anthropic', { type: 'error', error: { type: 'invalid_request_error', message: 'Bad thing.' } }],
  ['ollama', { error: 'Bad thing.' }],
])('the words of an error in the shape that %s sends reach the user', async (id, body) => {
  const { ask } = await provider(id, [failing(400, body)])
  await expect(ask()).rejects.toThrow('refused the request (400: Bad thing).')
})

test.each(['custom', 'openai', 'anthropic'])('no error from %s holds any of the key', async (id) => {
  const message = 'Incorrect API key provided: sk-secret-1, that is sk-sec****et-1.'
  const { ask, requests } = await provider(id, [failing(401, { error: { message } })])
  const error = await ask().catch((it) => it)
  expect(error.message).toContain('provided: [key], that is [key]')
  expect(error.cause).toBeUndefined()
  expect(requests).toHaveLength(1)
})
