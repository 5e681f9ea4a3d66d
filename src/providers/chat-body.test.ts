import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText } from '../fs/text'
import { chatBody } from './chat-body'

test('whatever requests came before it, a request is encoded as JSON.stringify would', async () => {
  const message = fc.record({ content: fc.constantFrom('a', '…😀"', ['a'], undefined) })
  const request = fc.record({
    model: fc.constantFrom('a', 'b'),
    messages: fc.array(message, { maxLength: 4 }),
  })
  const law = fc.property(fc.array(request), (requests) => {
    for (const it of requests) expect(decodeText(chatBody(it))).toBe(JSON.stringify(it))
  })
  await fc.assert(law, { seed: 1 })
})
