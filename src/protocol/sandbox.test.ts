import { expect, test } from 'vitest'
import { originOf } from './sandbox'

test.each([
  [' API.example.com ', 'https://api.example.com'],
  ['localhost:3000/a', 'http://localhost:3000'],
  ['https://me:secret@example.com:443/a?b', 'https://example.com'],
  ['münchen.example', 'https://xn--mnchen-3ya.example'],
])('%s means %s', (written, origin) => expect(originOf(written)).toBe(origin))

test.each(['*', '*.example.com', 'a.com;script-src', 'a.com b.com', 'data:,x', ''])(
  '"%s" is refused',
  (written) => expect(() => originOf(written)).toThrow('is not a host'),
)
