import { readFileSync } from 'node:fs'
import { JsonStrictValidator } from '@cyclonedx/cyclonedx-library/Validation'
import { expect, onTestFinished, test, vi } from 'vitest'
import { advisory, startOsv } from '../../../e2e/support/osv'
import { listen } from '../../../e2e/support/server'
import { projectOf } from '../../code/project.fixture'
import { readInventory } from './inventory'
import { lookUpAdvisories } from './osv'
import { sbomOf } from './sbom'

const lockfile = (packages) => JSON.stringify({ lockfileVersion: 3, packages })
const inventoryOf = async (files, folder = '') => readInventory((await projectOf(files)).grant, folder)
const locked = (packages) => inventoryOf({ 'package-lock.json': lockfile(packages) })
const schemaErrors = (document) => new JsonStrictValidator('1.6').validate(document)

const MONOREPO = {
  '': { name: 'shop', dependencies: { '@a/b': '1', old: 'npm:leaf@1', tool: 'github:x/tool' } },
  'node_modules/@a/b': {
    version: '1.0.0+x',
    license: 'SEE LICENSE IN file',
    integrity: 'sha1-qZk+NkcGgWq6PiVxeFDCbJzQ2J0=',
    dependencies: { leaf: '2' },
  },
  'node_modules/@a/b/node_modules/leaf': { version: '2.0.0', license: { type: 'MIT' } },
  'node_modules/leaf': { version: '1.0.0', dev: true },
  'node_modules/old': { name: 'leaf', version: '1.0.0', resolved: 'https://r.test/leaf/-/leaf-1.0.0.tgz' },
  'node_modules/tool': { version: '3.0.0', resolved: 'git+https://me:hunter2@git.test/x/tool.git#abc' },
  'node_modules/site': { link: true, resolved: 'apps/site' },
  'apps/site': { devDependencies: { linter: '1' } },
  'node_modules/linter': { version: '1.0.0', dev: true, dependencies: { leaf: '1' } },
}

test("the SBOM of Latch's own lockfile meets the official schema, which a broken one does not", async () => {
  const text = readFileSync('package-lock.json', 'utf8')
  const { document, components } = sbomOf(await inventoryOf({ 'package-lock.json': text }))
  const distinct = Object.entries(JSON.parse(text).packages)
    .slice(1)
    .map(([location, { name, version }]) => `${name ?? location.split('node_modules/').at(-1)}@${version}`)
  expect(components).toBe(new Set(distinct).size)
  expect(await schemaErrors(document)).toBeNull()
  expect(await schemaErrors(document.replace('"required"', '"needed"'))).not.toBeNull()
})

test('an SBOM follows nesting, aliases and workspaces, and leaves out download addresses', async () => {
  const { document } = sbomOf(await locked(MONOREPO))
  const { components, dependencies } = JSON.parse(document)
  expect(await schemaErrors(document)).toBeNull()
  expect(document).not.toContain('hunter2')
  expect(components.map(({ name, purl, scope }) => [name, purl, scope])).toEqual([
    ['b', 'pkg:npm/%40a/b@1.0.0%2Bx', 'required'],
    ['leaf', 'pkg:npm/leaf@2.0.0', 'required'],
    ['leaf', 'pkg:npm/leaf@1.0.0', 'required'],
    ['tool', undefined, 'required'],
    ['site', undefined, 'required'],
    ['linter', 'pkg:npm/linter@1.0.0', 'excluded'],
  ])
  expect(components[0].hashes).toEqual([
    { alg: 'SHA-1', content: 'a9993e364706816aba3e25717850c26c9cd0d89d' },
  ])
  expect(Object.fromEntries(dependencies.map(({ ref, dependsOn }) => [ref, dependsOn]))).toMatchObject({
    'shop#0': ['pkg:npm/%40a/b@1.0.0%2Bx', 'pkg:npm/leaf@1.0.0', 'tool#4', 'site#5'],
    'pkg:npm/%40a/b@1.0.0%2Bx': ['pkg:npm/leaf@2.0.0'],
    'site#5': ['pkg:npm/linter@1.0.0'],
  })
})

test('a lockfile in a folder, with a BOM and CRLF, is read', async () => {
  const text = `\uFEFF${lockfile(MONOREPO).replaceAll(',', ',\r\n')}`
  expect((await inventoryOf({ 'web/package-lock.json': text }, 'web')).packages).toHaveLength(6)
})

test.each([
  [{ 'yarn.lock': '', 'package.json': '{}' }, /yarn.lock cannot be read.*npm install/],
  [{ 'Cargo.lock': '' }, /Cargo.lock cannot be read: only npm's/],
  [{ 'web/package-lock.json': '' }, /no package-lock.json in the project's root.*pass that as path/],
  [{ 'package-lock.json': '<<<<<<<' }, /not valid JSON/],
  [{ 'package-lock.json': '{"lockfileVersion":1}' }, /version 2 or 3/],
  [{ 'package-lock.json': lockfile({ 'node_modules/a': { version: 1 } }) }, /node_modules\/a.*not valid/],
])('%j is refused with the cause', (files, message) => expect(inventoryOf(files)).rejects.toThrow(message))

async function lookUp(packages, server) {
  onTestFinished(server.close)
  return lookUpAdvisories(await locked(packages), `${server.url}/`, vi.fn())
}

test('advisories come from every page, the worst first, each with its next fix and its way in', async () => {
  const osv = await startOsv({
    'leaf@2.0.0': [advisory('GHSA-1', 'leaf', 'LOW', '1.0.5', '3.0.1', '2.1.0'), { id: 'GHSA-2' }],
    'linter@1.0.0': [advisory('GHSA-3', 'linter', 'CRITICAL')],
  })
  expect(await lookUp(MONOREPO, osv)).toMatchObject({
    advisories: [
      { id: 'GHSA-3', dev: true, via: ['site'], details: { severity: 'critical', fixedIn: undefined } },
      { id: 'GHSA-1', dev: false, via: ['@a/b'], details: { severity: 'low', fixedIn: '2.1.0' } },
      { id: 'GHSA-2', name: 'leaf', version: '2.0.0', details: undefined },
    ],
    checked: 4,
    unchecked: ['tool', 'site'],
  })
  expect(JSON.stringify(osv.batches)).not.toMatch(/shop|tool|site/)
})

test('2,500 packages go in batches that OSV accepts, and each answer finds its package', async () => {
  const many = Array.from({ length: 2500 }, (_, index) => [`node_modules/p${index}`, { version: '1.0.0' }])
  const osv = await startOsv({ 'p2345@1.0.0': [advisory('MAL-1', 'p2345')] })
  const { advisories } = await lookUp(Object.fromEntries(many), osv)
  expect(osv.batches.map(({ length }) => length)).toEqual([1000, 1000, 500])
  expect(advisories).toMatchObject([{ name: 'p2345', details: { severity: 'malicious' } }])
})

test.each([
  ['an error', (_, response) => response.writeHead(503).end(), /answered 503/],
  ['a web page', (_, response) => response.end('<html>'), /OSV's format/],
  ['too few results', (_, response) => response.end('{"results":[]}'), /OSV's format/],
  ['one page for ever', (_, response) => response.end('{"results":[{"next_page_token":"a"}]}'), /format/],
  ['a dropped connection', (request) => request.destroy(), /out of reach/],
])('%s from the server is a failure, and never a clean result', async (_, handler, message) => {
  const looking = lookUp({ 'node_modules/a': { version: '1.0.0' } }, await listen(handler))
  await expect(looking).rejects.toThrow(message)
})
