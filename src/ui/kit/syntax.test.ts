import { expect, test } from 'vitest'
import { highlight } from './syntax'

test('code that would take seconds to parse stays plain, and other code does not', async () => {
  expect(await highlight('a<('.repeat(10_000), { fence: 'cpp' })).toBeUndefined()
  expect((await highlight('return 1;', { fence: 'cpp' }))[0][0]).toEqual({
    text: 'return',
    class: 'syntax-keyword',
  })
})
