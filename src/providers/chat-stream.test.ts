import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readChatStream } from './chat-stream'
import { chatText, chunk, provider, sse } from './server.fixture'

const read = (...chunks) => readChatStream(chunks, () => {})
const call = (fields, name, args) =>
  chunk({ tool_calls: [{ ...fields, function: { name, arguments: args } }] })
const stop = chunk({}, 'stop')
const A = { id: 'a', name: 'f', args: '{"x":1}' }
const B = { id: 'b', name: 'g', args: '{}' }

test.each([
  [
    'indexes start at 1',
    [call({ index: 1, id: 'a' }, 'f', '{"x"'), call({ index: 1 }, undefined, ':1}')],
    [A],
  ],
  [
    'later ids are empty',
    [call({ index: 0, id: 'a' }, 'f', ''), call({ index: 0, id: '' }, '', A.args)],
    [A],
  ],
  [
    'id and name repeat',
    [call({ index: 0, id: 'a' }, 'f', '{"x"'), call({ index: 0, id: 'a' }, 'f', ':1}')],
    [A],
  ],
  ['there is no index', [call({ id: 'a' }, 'f', A.args), call({ id: 'b' }, 'g', '{}')], [A, B]],
  [
    'all have index 0',
    [call({ index: 0, id: 'a' }, 'f', A.args), call({ index: 0, id: 'b' }, 'g', '{}')],
    [A, B],
  ],
  ['arguments are an object', [call({ index: 0, id: 'a' }, 'f', { x: 1 })], [A]],
  [
    'there is neither id nor index',
    [call({ id: '' }, 'f', A.args), call({ id: '' }, 'g', '{}')],
    [
      { ...A, id: '' },
      { ...B, id: '' },
    ],
  ],
])('calls are put together when %s', async (_, chunks, calls) => {
  expect((await read(...chunks, stop)).calls).toEqual(calls)
})

test('content that is an array parts into reasoning and text', async () => {
  const content = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
    { type: 'text', text: 'Yes.' },
  ]
  expect(await read(chunk({ content }), stop)).toMatchObject({ reasoning: 'Hm.', text: 'Yes.' })
})

test('think tags later in the text stay text', async () => {
  const content = 'Use <think>this</think> tag.'
  expect(await read(chunk({ content }), stop)).toMatchObject({ reasoning: undefined, text: content })
})

test('reasoning that is counted only in the total is output', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 50 }
  expect((await read(stop, { choices: [], usage })).usage).toMatchObject({ input: 10, output: 40 })
})

test('a stream with no finish is not a reply, however whole its call looks', async () => {
  await expect(read(call({ index: 0, id: 'a' }, 'f', '{}'))).rejects.toMatchObject({ kind: 'outage' })
})

test('arguments of null mean none, but those of a cut reply stay as written', async () => {
  const cut = sse(
    call({ index: 0, id: 'a' }, 'f', '{"pa'),
    call({ index: 1, id: 'b' }, 'g', ''),
    chunk({}, 'length'),
  )
  const { ask } = await provider('groq', [sse(call({ index: 0, id: 'a' }, 'f', 'null'), stop), cut])
  expect((await ask()).calls[0].args).toBe('{}')
  expect(await ask()).toMatchObject({ finish: 'length', calls: [{ args: '{"pa' }, { args: '' }] })
})

const words = fc.string({ unit: 'grapheme', maxLength: 30 }).map((it) => `x${it.replaceAll('<', '')}`)
const cuts = fc.iterator(fc.integer({ min: 1, max: 9 }), { minLength: Infinity })

function pieces(whole, sizes) {
  const size = sizes.next().value
  return whole.length === 0 ? [] : [whole.slice(0, size), ...pieces(whole.slice(size), sizes)]
}

test('however a reply is cut into chunks and its calls interleaved, it comes out the same', async () => {
  const calls = fc.array(words, { maxLength: 4 })
  const law = fc.property(
    words,
    words,
    calls,
    cuts,
    fc.nat(3),
    fc.boolean(),
    async (text, reasoning, all, sizes, base, tags) => {
      const expected = all.map((it, n) => ({ id: `c${n}`, name: `f${n}`, args: JSON.stringify({ it }) }))
      const chunks = [
        ...pieces(tags ? '' : reasoning, sizes).map((it) => chunk({ reasoning_content: it })),
        ...pieces(tags ? `\n<think>${reasoning}</think>\n\n${text}` : text, sizes).map((content) =>
          chunk({ content }),
        ),
        ...expected.map(({ id, name }, n) => call({ index: base + n, id }, name, '')),
      ]
      const queues = expected.map(({ args }, n) =>
        pieces(args, sizes).map((it) => call({ index: base + n }, null, it)),
      )
      while (queues.some((queue) => queue.length > 0)) {
        const open = queues.filter((queue) => queue.length > 0)
        chunks.push(open[sizes.next().value % open.length].shift())
      }
      const streamed = { text: '', reasoning: '', call: '' }
      const reply = await readChatStream([...chunks, stop], ({ type, delta }) => (streamed[type] += delta))
      expect(reply).toMatchObject({ text, reasoning, calls: expected })
      expect(streamed).toMatchObject({ text, reasoning })
    },
  )
  await fc.assert(law, { seed: 6, numRuns: 500 })
})

test('bytes can be cut anywhere, even within a character or a CRLF', async () => {
  let parts
  const { ask } = await provider('custom', [
    async (response) => {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' })
      for (const part of parts) await new Promise((done) => response.write(part, () => setImmediate(done)))
      response.end()
    },
  ])
  const law = fc.property(words, cuts, async (text, sizes) => {
    parts = pieces(Buffer.from(`: ping\n\n${chatText(text)}`.replaceAll('\n', '\r\n')), sizes)
    expect((await ask()).text).toBe(text)
  })
  await fc.assert(law, { seed: 6, numRuns: 30 })
})
