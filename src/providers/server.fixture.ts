import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { listen } from '../../e2e/support/server'
import { createModel } from './model'

export const TOOLS = [{ name: 'read_file', description: 'Reads a file.', parameters: { type: 'object' } }]

export const user = (text, images) => ({ role: 'user', text, images })
export const result = (callId, text = 'ok', images) => ({
  role: 'tool',
  callId,
  text,
  isError: false,
  images,
})
export const said = (reply) => ({ role: 'assistant', text: '', calls: [], ...reply })

/** An event stream. Events that have a `type` are named by it, as Responses and Messages do. */
export const sse = (...events) =>
  events.map((it) => `${it.type ? `event: ${it.type}\n` : ''}data: ${JSON.stringify(it)}\n\n`).join('')

export const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] })
export const chatText = (content, usage) => sse(chunk({ content }), { ...chunk({}, 'stop'), usage })

export const failing =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body))

/** Answers each request with the next answer, a stream's text or a handler, and then repeats the last. */
export async function provider(id, answers, settings = {}) {
  const requests = []
  const server = await listen(async (request, response) => {
    if (request.method !== 'POST') return failing(200, settings.pages?.[request.url] ?? {})(response)
    requests.push({ url: request.url, headers: request.headers, body: await json(request) })
    const answer = answers[requests.length - 1] ?? answers.at(-1)
    if (typeof answer === 'function') return answer(response)
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(answer)
  })
  onTestFinished(() => server.close())
  const config = {
    id,
    provider: id,
    name: 'm',
    baseUrl: `${server.url}/v1`,
    apiKey: 'sk-secret-1',
    ...settings,
  }
  return { ...talkTo([config]), config, requests, close: () => server.close() }
}

export function talkTo(configs) {
  const model = createModel(configs)
  const events = []
  const ask = (messages = [user('Hi')], signal = new AbortController().signal) =>
    model.reply({ system: 'Be brief.', tools: TOOLS, messages }, (event) => events.push(event), signal)
  return { model, ask, events, eventsOf: (type) => events.filter((event) => event.type === type) }
}
