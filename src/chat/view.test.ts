import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { newEntry } from './entry'
import { transcript } from './transcript'
import { callSubject, ChatView, rowsOf, searchRows } from './view'

const user = (text) => newEntry({ type: 'user', text, mode: 'build' })
const reply = (text, ...ids) =>
  newEntry({
    type: 'assistant',
    text,
    finish: 'stop',
    calls: ids.map((id) => ({ id, name: 'shell', args: '{}' })),
  })
const result = (callId, text) => newEntry({ type: 'result', callId, status: 'ok', text })
const end = (turn) => newEntry({ type: 'end', turn, outcome: { kind: 'done' }, receipt: [] })

test('a result joins its own call, even where a provider repeats call ids', () => {
  const rows = rowsOf([
    user('go'),
    reply('', '0', '0'),
    result('0', 'a'),
    result('0', 'b'),
    reply('', '0'),
    result('0', 'c'),
  ])
  expect(rows.slice(1).map((row) => row.result.text)).toEqual(['a', 'b', 'c'])
})

test('an entry replaces only the row that it concerns', () => {
  const view = new ChatView()
  const log = [user('go'), reply('Looking.', 'a', 'b')]
  const before = view.update(log)
  const after = view.update([...log, result('a', 'found')])
  expect(after.map((row, index) => row === before[index])).toEqual([true, true, false, true])
})

test('following a log entry by entry gives the rows of reading it whole, rewinds included', async () => {
  const steps = fc.array(
    fc.tuple(fc.constantFrom('user', 'reply', 'result', 'end', 'undo', 'rewind'), fc.nat()),
  )
  const property = fc.property(steps, (script) => {
    const view = new ChatView()
    let log = []
    for (const [kind, pick] of script) {
      const entry = {
        user: user('hi'),
        reply: reply('text', `${pick % 2}`),
        result: result(`${pick % 2}`, 'out'),
        end: end(`${pick % 3}`),
        undo: newEntry({ type: 'undo', turn: `${pick % 3}`, paths: [] }),
        rewind: newEntry({ type: 'rewind', head: log[pick % (log.length + 1)]?.id }),
      }[kind]
      log = [...log, entry]
      expect(view.update(log)).toEqual(rowsOf(log))
    }
  })
  await fc.assert(property, { seed: 1 })
})

test.each([
  ['{"command":"npm\\n test","path":"a"}', 'npm test'],
  ['{"from":"a","to":"b"}', 'a → b'],
  ['{"edits":[{"path":"a"},{"path":"b"},{"path":"a"},null]}', 'a, b'],
  ['{"path":7}', ''],
  ['{"path":"cut o', ''],
  ['null', ''],
])('the subject of a call with %s is "%s"', (args, subject) => {
  expect(callSubject({ id: '1', name: 'tool', args })).toBe(subject)
})

test('search takes its query literally, in any case and either form of an accent, newest first', () => {
  const rows = rowsOf([
    user('Caf\u00e9 (open)'),
    reply('no match', 'a'),
    result('a', 'CAFE\u0301 (OPEN) late'),
  ])
  expect(searchRows(rows, 'café (open').map(({ row }) => row)).toEqual([2, 0])
  expect(searchRows(rows, '.*')).toEqual([])
})

test('an exported result cannot close its own fence', () => {
  const text = transcript('Title', [user('go'), reply('', 'a'), result('a', '```\n# not a heading')])
  expect(text).toContain('````\n```\n# not a heading\n````')
})

test('a receipt is undone until it is redone', () => {
  const log = [
    end('turn'),
    ...['undo', 'redo'].map((type) => newEntry({ type, turn: 'turn', paths: [], changes: [] })),
  ]
  expect([1, 2, 3].map((length) => rowsOf(log.slice(0, length))[0].undone)).toEqual([false, true, false])
})
