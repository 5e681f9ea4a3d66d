import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pageAddress } from './address'

// Nothing here makes a request: the check is a pure function of the text.
test.each(
  `localhost LOCALHOST. app.localhost printer.local nas router.lan db.internal a.home.arpa 127.1 0x7f.0.0.1 0177.0.0.1
  2130706433 0.0.0.0 ①②⑦.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 169.254.1.1 224.0.0.1 [::1] [::] [fe80::1]
  [fd00::1] [::ffff:127.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::]`.split(/\s+/),
)('%s is refused as local', (host) => {
  expect(() => pageAddress(`http://${host}/`, [])).toThrow('local or private')
})

test.each(['example.com', 'localhost.example.com', 'local.dev', '172.32.0.1', '[2600::1]', 'bücher.example'])(
  '%s is public',
  (host) => {
    expect(pageAddress(`https://${host}/a?b#c`, []).href).toBe(new URL(`https://${host}/a?b`).href)
  },
)

test('a private address is refused however its number is written', async () => {
  const inTen = fc.integer({ min: 10 * 2 ** 24, max: 11 * 2 ** 24 - 1 })
  const property = fc.property(inTen, (number) => {
    for (const host of [
      number,
      `0x${number.toString(16)}`,
      `0${number.toString(8)}`,
      `10.${number % 2 ** 24}`,
    ])
      expect(() => pageAddress(`http://${host}/`, [])).toThrow('local or private')
  })
  await fc.assert(property, { seed: 1 })
})

test('an added origin is allowed, and its other ports are not', () => {
  const added = ['http://localhost:3000']
  expect(pageAddress('http://LocalHost:3000/docs', added).href).toBe('http://localhost:3000/docs')
  expect(() => pageAddress('http://localhost:3001/', added)).toThrow('local or private')
})

test.each([
  'file:///a',
  'data:text/plain,a',
  'javascript:1',
  'example.com',
  'https://example.com@other.example/',
])('%s is no page address', (written) => {
  expect(() => pageAddress(written, [])).toThrow(/not a web address|user name/)
})
