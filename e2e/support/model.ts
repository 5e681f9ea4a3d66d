import { text as readBody } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { sendJson, withCors } from './cors'
import { listen } from './server'

/**
 * A Chat Completions server that plays a script. A reply is one of:
 *   'text'
 *   { text?, calls?: [[name, args]], finish?, pieces?, pauseMs?, hang?, usage? }
 *   { status, message }
 *   (request) => any of these
 */
export async function startModel() {
  const script = []
  const requests = []
  let fallback = 'The script has run out.'

  const server = await listen(
    withCors(async (request, response) => {
      if (request.url.endsWith('/models')) return sendJson(response, 200, { data: [{ id: 'scripted' }] })

      const body = await readBody(request)
      const seen = { receivedAt: performance.now(), ...JSON.parse(body), headers: request.headers }
      requests.push(seen)
      response.on('close', () => (seen.closedAt = performance.now()))
      const next = script.shift() ?? fallback
      const reply = typeof next === 'function' ? await next(seen) : next
      await play(response, typeof reply === 'string' ? { text: reply } : reply, requests.length)
      seen.answeredAt = performance.now()
    }),
  )

  return {
    url: `${server.url}/v1`,
    requests,
    /** Queues replies, one for each request. */
    says: (...replies) => void script.push(...replies),
    /** Answers whatever the queue does not. */
    otherwise: (reply) => void (fallback = reply),
    /** The tool results in the last request. */
    results: () =>
      requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? [content] : [])),
    toolNames: () => (requests.at(-1).tools ?? []).map((tool) => tool.function.name),
    close: () => server.close(),
  }
}

/** A reply that is one call. */
export const call = (name, args = {}) => ({ calls: [[name, args]] })

async function play(response, reply, number) {
  if (reply.status) return sendJson(response, reply.status, { error: { message: reply.message } })
  response.writeHead(200, { 'Content-Type': 'text/event-stream' })
  const event = (chunk) => response.write(`data: ${JSON.stringify({ model: 'scripted', ...chunk })}\n\n`)
  const delta = (part, finish = null) =>
    event({ choices: [{ index: 0, delta: part, finish_reason: finish }] })

  delta({ role: 'assistant', content: reply.text ?? '' })
  for (const content of reply.pieces ?? []) {
    if (response.destroyed) return
    delta({ content })
    await sleep(reply.pauseMs ?? 0)
  }
  if (reply.hang) return
  for (const [index, [name, args]] of (reply.calls ?? []).entries()) {
    const written = typeof args === 'string' ? args : JSON.stringify(args)
    const id = `call-${number}-${index}`
    delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: written } }] })
  }
  delta({}, reply.finish ?? (reply.calls ? 'tool_calls' : 'stop'))
  event({ choices: [], usage: reply.usage ?? { prompt_tokens: 100, completion_tokens: 10 } })
  response.end('data: [DONE]\n\n')
}
