import * as fc from 'fast-check'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { Mirror } from '../protocol/files'
import { openProject } from './git.fixture'

const piece = fc.constantFrom('..', '.', '/', '/', '\\', '.git', '.GIT', 'a', 'b', ' ', 'é', 'C:', '~', '\n')
const name = fc.string({ unit: piece, minLength: 1, maxLength: 6 })

test('whatever the names in a zip, an import stays inside the project or says which name is wrong', async () => {
  const paths = []
  for (const names of await fc.sample(fc.array(name, { maxLength: 8 }), { seed: 1, numRuns: 120 })) {
    const zip = zipSync(Object.fromEntries(['kept', ...names].map((it) => [it, new Uint8Array(1)])))
    const project = await openProject({ kind: 'zip', zip: new Blob([zip]) }).catch((error) => {
      expect(error.message, JSON.stringify(names)).toMatch(/is a (file|folder)/)
    })
    if (!project) continue
    const tree = await new Mirror().sync(project.api.files)
    expect(tree.get('kept')).toBeDefined()
    expect(await project.git('ls-files'), JSON.stringify(names)).not.toMatch(/(^|\/)"?\.git(\/|$)/im)
    paths.push(...tree.entries().map(([path]) => path))
  }
  expect(paths.length).toBeGreaterThan(250)
  const escapes = /(^|\/)\.{0,2}(\/|$)|[\\\n]|^C:\/|^\.git(\/|$)/
  expect(paths.filter((path) => escapes.test(path))).toEqual([])
})
