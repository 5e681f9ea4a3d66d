import { afterAll, beforeAll, expect, test } from 'vitest'
import { startRegistry } from '../../../e2e/support/registry'
import { memoryCache, nativeNpm, npmProject } from './npm.fixture'

let registry

beforeAll(async () => {
  registry = await startRegistry()
  const add = (id, more, files, tag) => {
    const [, name, version] = /(.+)@(.+)/.exec(id)
    return registry.publish({ name, version, ...more }, files, tag)
  }
  for (const id of ['leaf@1.0.0', 'leaf@1.2.0', 'leaf@2.0.0', 'host@1.0.0', 'host@2.0.0']) await add(id)
  await add('leaf@3.0.0-beta.1', {}, {}, 'next')
  await add('old@1.0.0', { dependencies: { leaf: '^1.0.0' } })
  await add('new@1.0.0', { dependencies: { leaf: '^2.0.0' } })
  await add('plugin@1.0.0', {
    peerDependencies: { host: '^1', leaf: '*' },
    peerDependenciesMeta: { leaf: { optional: true } },
  })
  await add('preset@1.0.0', { dependencies: { plugin: '1', host: '1' } })
  await add('ping@1.0.0', { dependencies: { pong: '1' } })
  await add('pong@1.0.0', { dependencies: { ping: '1' } })
  await add('tool-aix@1.0.0', { os: ['aix'], cpu: ['ppc64'] })
  await add(
    '@scope/tool@1.0.0',
    { bin: { tool: 'cli.js' }, optionalDependencies: { 'tool-aix': '1' } },
    { 'cli.js': '#!/usr/bin/env node' },
  )
  await add('scripted@1.0.0', {
    hasInstallScript: true,
    scripts: { postinstall: 'touch ran' },
    optionalDependencies: { gone: '1' },
  })
  await add('broken@1.0.0', { dependencies: { leaf: '^9' } })
  await add(
    'bundler@1.0.0',
    { dependencies: { inner: '1' }, bundleDependencies: ['inner'] },
    { 'node_modules/inner/package.json': '{"name":"inner","version":"1.0.0"}' },
  )
  await add('keyed@1.0.0', {}, { 'test/server.key': 'one' })
  await add('keyed@2.0.0', {}, { 'test/server.key': 'two' })
  for (const name of ['@babel/traverse', 'express']) await registry.publishInstalled(name)
})

afterAll(() => registry.close())

const project = (manifest, more) =>
  npmProject(registry.url, { 'package.json': { name: 'app', ...manifest }, ...more })

test.each([
  ['leaf', '^2.0.0', '2.0.0'],
  ['leaf@1', '^1.2.0', '1.2.0'],
  ['leaf@1.0.0', '^1.0.0', '1.0.0'],
  ['leaf@~1.0.0', '~1.0.0', '1.0.0'],
  ['leaf@next', '^3.0.0-beta.1', '3.0.0-beta.1'],
  ['-E leaf', '2.0.0', '2.0.0'],
  ['leaf@npm:host@1', 'npm:host@^1.0.0', '1.0.0'],
])('npm install %s saves %s', async (args, saved, version) => {
  const { npm, json, installed } = await project()
  expect(await npm(`install ${args}`)).toEqual({
    code: 0,
    output: expect.stringContaining('added 1 package'),
  })
  expect((await json('package.json')).dependencies).toEqual({ leaf: saved })
  expect(await installed()).toEqual([`leaf@${version}`])
})

test.each([
  ['a conflict nests', { new: '1', old: '1' }, ['leaf@2.0.0', 'new@1.0.0', 'old>leaf@1.2.0', 'old@1.0.0']],
  ['a version that fits is shared', { leaf: '1.0.0', old: '1' }, ['leaf@1.0.0', 'old@1.0.0']],
  ['a peer is installed, unless optional', { plugin: '1' }, ['host@1.0.0', 'plugin@1.0.0']],
  [
    'a plugin stays beside its peer',
    { host: '2', preset: '1' },
    ['host@2.0.0', 'preset>host@1.0.0', 'preset>plugin@1.0.0', 'preset@1.0.0'],
  ],
  ['a cycle ends', { ping: '1' }, ['ping@1.0.0', 'pong@1.0.0']],
  ['a bundled package comes from its parent', { bundler: '1' }, ['bundler>inner@1.0.0', 'bundler@1.0.0']],
])('%s', async (_, dependencies, expected) => {
  const { npm, installed } = await project({ dependencies })
  await npm('install')
  expect(await installed()).toEqual(expected)
})

test('.npmrc can turn off peers and pin versions, but cannot choose the registry', async () => {
  const npmrc = 'legacy-peer-deps=true\r\nsave-exact = true\r\nregistry=https://elsewhere.invalid\r\n'
  const { npm, json } = await project({}, { '.npmrc': npmrc })
  expect((await npm('i host@2 plugin')).output).toContain('.npmrc names a registry')
  expect((await json('package.json')).dependencies).toEqual({ host: '2.0.0', plugin: '1.0.0' })
})

test('an override replaces what a dependency asks for', async () => {
  const { npm, installed } = await project({ dependencies: { old: '1' }, overrides: { leaf: '2' } })
  await npm('install')
  expect(await installed()).toEqual(['leaf@2.0.0', 'old@1.0.0'])
})

test('programs are linked, native packages only locked, and scripts not run', async () => {
  const { npm, json, texts, installed, user } = await project()
  const { output } = await npm('i -D @scope/tool scripted')
  expect(output).toMatch(/Skipped an optional dependency[^]*install script, which was not run/)
  expect(await installed()).toEqual(['@scope/tool@1.0.0', 'scripted@1.0.0'])
  expect((await json('package-lock.json')).packages['node_modules/tool-aix']).toMatchObject({
    dev: true,
    optional: true,
  })
  expect((await texts())['node_modules/.bin/tool']).toBe('../@scope/tool/cli.js')
  expect((await user.files.read('node_modules/@scope/tool/cli.js')).entry.mode).toBe('executable')
})

test('upgrading and uninstalling leave nothing behind, and a repeat changes nothing', async () => {
  const { npm, installed, texts, fingerprint } = await project()
  await npm('i leaf@1 old @scope/tool')
  await npm('i leaf@2')
  expect(await installed()).toEqual(['@scope/tool@1.0.0', 'leaf@2.0.0', 'old>leaf@1.2.0', 'old@1.0.0'])
  expect((await npm('ls leaf')).output).toBe('app\n├── leaf@2.0.0\n└── old@1.0.0\n    └── leaf@1.2.0\n')

  const [before, requests] = [await fingerprint(), registry.requests.length]
  expect((await npm('install')).output).toContain('up to date')
  expect([await fingerprint(), registry.requests.length]).toEqual([before, requests])

  await npm('uninstall old @scope/tool leaf')
  expect(Object.keys(await texts()).sort()).toEqual([
    'node_modules/.package-lock.json',
    'package-lock.json',
    'package.json',
  ])
})

test('the agent can upgrade a package that holds a file named like a secret', async () => {
  const { npm, grant, texts } = await project()
  const access = await grant({ access: 'write' })
  await npm('i keyed@1', { access })
  expect(await npm('i keyed@2', { access })).toMatchObject({ code: 0 })
  expect((await texts())['node_modules/keyed/test/server.key']).toBe('two')
})

test('package.json keeps its BOM, line ends, indent and order, also from a folder below', async () => {
  const written = (deps) => `\uFEFF{\r\n\t"dependencies": {\r\n${deps}\r\n\t},\r\n\t"name": "café"\r\n}`
  const { npm, texts } = await npmProject(registry.url, {
    'web/package.json': written('\t\t"leaf": "1"'),
    'web/src/a.js': '',
  })
  await npm('add host', { cwd: '/project/web/src' })
  expect((await texts())['web/package.json']).toBe(written('\t\t"host": "^2.0.0",\r\n\t\t"leaf": "1"'))
})

test.each([
  ['i leaf nowhere', 'nowhere is not in the registry'],
  ['i broken', 'No version of leaf matches ^9. The latest is 2.0.0. (broken@1.0.0 needs it.)'],
  ['i host@2 plugin', 'plugin@1.0.0 needs host@^1, but finds host@2.0.0'],
  ['i owner/repo', 'WebContainer'],
  ['i leaf@file:../leaf', 'WebContainer'],
  ['i _leaf', 'not a valid package name'],
  ['i --dry-run leaf', '--dry-run is not supported'],
  ['ci', 'needs a package-lock.json'],
])('npm %s fails with its cause, and changes nothing', async (line, cause) => {
  const { npm, fingerprint } = await project()
  const before = await fingerprint()
  expect(await npm(line)).toEqual({ code: 1, output: expect.stringContaining(cause) })
  expect(await fingerprint()).toBe(before)
})

async function lockWith(change) {
  const first = await project({ dependencies: { leaf: '1' } })
  await first.npm('install')
  const lock = await first.json('package-lock.json')
  Object.assign(lock.packages['node_modules/leaf'], change)
  return lock
}

test('npm ci refuses a wrong checksum, and a lockfile that is out of step', async () => {
  const tampered = await project(
    { dependencies: { leaf: '1' } },
    { 'package-lock.json': await lockWith({ integrity: 'sha512-AAAA' }) },
  )
  expect((await tampered.npm('ci')).output).toContain('leaf@1.2.0 failed its integrity check')
  expect(await tampered.installed()).toEqual([])

  const stale = await project({ dependencies: { leaf: '2' } }, { 'package-lock.json': await lockWith({}) })
  expect((await stale.npm('ci')).output).toContain('package.json needs leaf@2, but finds leaf@1.2.0')
})

test('a lockfile from another registry installs from ours', async () => {
  const lock = await lockWith({ resolved: 'https://elsewhere.invalid/leaf/-/leaf-1.2.0.tgz' })
  const { npm, installed } = await project({ dependencies: { leaf: '1' } }, { 'package-lock.json': lock })
  await npm('ci')
  expect(await installed()).toEqual(['leaf@1.2.0'])
})

test('what was installed once installs again with the registry gone', async () => {
  const [brief, cache] = [await startRegistry(), memoryCache()]
  await brief.publish({ name: 'kept', version: '1.0.0' })
  await (await npmProject(brief.url, { 'a.js': '' }, cache)).npm('i kept')
  await brief.close()
  const { npm, installed } = await npmProject(brief.url, { 'a.js': '' }, cache)
  expect((await npm('i kept')).output).toContain('chosen from the cache')
  expect(await installed()).toEqual(['kept@1.0.0'])
  expect((await npm('i other')).output).toContain('other is not in the cache')
})

const MIXED = {
  name: 'app',
  dependencies: { express: '*', host: '2', preset: '1', alias: 'npm:leaf@1', bundler: '1', ping: '1' },
  devDependencies: { '@babel/traverse': '*', '@scope/tool': '1', new: '1' },
  optionalDependencies: { old: '1' },
}

test('native npm accepts our lockfile, and finds the tree sound', async () => {
  const { npm, texts } = await project(MIXED)
  await npm('install')
  const { 'package.json': manifest, 'package-lock.json': lock } = await texts()
  const native = nativeNpm(registry.url, { 'package.json': manifest, 'package-lock.json': lock })
  await native.run('ci')
  await native.run('ls --all')
})

test('we install what native npm locked, choose the same tree, and leave its lockfile as it is', async () => {
  const native = nativeNpm(registry.url, { 'package.json': JSON.stringify(MIXED, null, 2) })
  await native.run('install')
  const lock = native.read('package-lock.json')
  const [locked, fresh] = [await project(MIXED, { 'package-lock.json': lock }), await project(MIXED)]
  expect(await locked.npm('ci')).toMatchObject({ code: 0 })
  await fresh.npm('install')
  expect(await fresh.installed()).toEqual(await locked.installed())

  await locked.npm('install')
  expect((await locked.texts())['package-lock.json']).toBe(lock)
})
