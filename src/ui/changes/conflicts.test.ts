import { expect, test } from 'vitest'
import { findConflicts } from './conflicts'

const bytes = (text) => new Uint8Array(Buffer.from(text.replaceAll('\n', '\r\n'), 'latin1'))

test('resolving one block leaves every other byte as it was', () => {
  const second = '<<<<<<< HEAD\nc\n||||||| base\nold\n=======\n>>>>>>> topic\n'
  const [first, other] = findConflicts(
    bytes(`caf\xe9\n=======\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n${second}`),
  )
  expect(first).toMatchObject({
    line: 3,
    sides: { ours: { label: 'HEAD', text: 'a\n' }, theirs: { label: 'topic', text: 'b\n' } },
  })
  expect(first.resolve('both')).toEqual(bytes(`caf\xe9\n=======\na\nb\n${second}`))
  expect([other.sides.ours.text, other.sides.theirs.text]).toEqual(['c\n', ''])
})
