import * as fc from 'fast-check'
import maxSatisfying from 'semver/ranges/max-satisfying'
import { expect, test } from 'vitest'
import { lockedPackages, Place, unmetEdges } from './graph'
import { resolve } from './resolve'

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f']
const VERSIONS = ['1.0.0', '1.1.0', '2.0.0']

const range = fc.constantFrom('*', '^1', '1.0.0', '^2', '>=1.1')
const needs = (names, maxKeys) =>
  names.length > 0 ? fc.dictionary(fc.constantFrom(...names), range, { maxKeys }) : fc.constant({})

/** A package needs only later ones, so a layout always exists. */
const registries = fc.record(
  Object.fromEntries(
    NAMES.flatMap((name, index) => {
      const later = NAMES.slice(index + 1)
      const release = fc.record({ dependencies: needs(later, 3), peerDependencies: needs(later, 1) })
      return VERSIONS.map((version) => [`${name}@${version}`, release])
    }),
  ),
)

test('from any earlier lockfile, every dependency ends up met or warned of, and stays where it is', async () => {
  const law = fc.property(registries, needs(NAMES, 4), needs(NAMES, 4), async (releases, before, after) => {
    async function pick({ name, wanted }) {
      const version = maxSatisfying(VERSIONS, wanted)
      return { version, ...releases[`${name}@${version}`] }
    }
    async function install(dependencies, locked) {
      const root = Place.root({ dependencies }, locked)
      const warnings = []
      await resolve(root, { pick }, 'force', (text) => warnings.push(text))
      expect(unmetEdges(root).filter(({ edge }) => !edge.peer || warnings.length === 0)).toEqual([])
      return { locked: lockedPackages(root), warnings }
    }
    const { locked, warnings } = await install(after, (await install(before, new Map())).locked)
    if (warnings.length === 0) expect((await install(after, locked)).locked).toEqual(locked)
  })
  await fc.assert(law, { seed: 3, numRuns: 500 })
})
