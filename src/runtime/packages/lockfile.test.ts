import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeText } from '../../fs/text'
import { installable, lockedPackages, Place } from './graph'
import { readLockfile } from './lockfile'

const read = (packages) =>
  readLockfile('lock.json', encodeText(JSON.stringify({ lockfileVersion: 3, packages })))

const step = fc.constantFrom(
  'node_modules',
  'node_modules',
  'a',
  'b',
  '@s',
  '..',
  '.',
  '',
  '.bin',
  '.git',
  'constructor',
  'a\\..',
)
const name = fc.constantFrom('a', 'b', '@s/a', 'constructor')
const location = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .array(name, { minLength: 1, maxLength: 3 })
      .map((it) => `node_modules/${it.join('/node_modules/')}`),
  },
  fc.array(step, { maxLength: 5 }).map((it) => `node_modules/${it.join('/')}`),
)
const entry = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      version: fc.constant('1.0.0'),
      dependencies: fc.dictionary(name, fc.constant('1')),
    }),
  },
  fc.dictionary(fc.constantFrom('version', 'name', 'bin', 'dependencies', 'os', 'link'), fc.jsonValue()),
)

test('any lockfile is refused by name, or places packages only inside node_modules', async () => {
  let placed = 0
  const law = fc.property(fc.dictionary(location, entry, { maxKeys: 4 }), (packages) => {
    let locked
    try {
      locked = read(packages)
    } catch (error) {
      expect(error.message).toContain('lock.json')
      return
    }
    const root = Place.root({ dependencies: { a: '1', b: '1', '@s/a': '1', constructor: '1' } }, locked)
    for (const place of installable(root, true)) {
      placed++
      expect(place.location).toMatch(/^(node_modules\/(@s\/)?\w+\/?)+$/)
      expect(lockedPackages(root).get(place.location).version).toBe('1.0.0')
    }
  })
  await fc.assert(law, { seed: 3, numRuns: 1000 })
  expect(placed).toBeGreaterThan(50)
})

test('a lockfile that is cut short or damaged anywhere is read, or refused by name', async () => {
  const whole = encodeText(
    JSON.stringify({ lockfileVersion: 3, packages: { 'node_modules/a': { version: '1.0.0' } } }),
  )
  const law = fc.property(fc.nat(whole.length - 1), fc.option(fc.nat(255)), (at, byte) => {
    try {
      expect(readLockfile('lock.json', byte === null ? whole.slice(0, at) : whole.with(at, byte)).size).toBe(
        1,
      )
    } catch (error) {
      expect(error.message).toContain('lock.json')
    }
  })
  await fc.assert(law, { seed: 3, numRuns: 500 })
})
