import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from '@playwright/test'
import { nativeRepository } from './support/git'
import { listen } from './support/server'

const COMMAND = 'dist/cli/latch.js'
const run = (...args) => spawnSync(process.execPath, [COMMAND, ...args], { encoding: 'utf8' })

test('the command serves the app on loopback, isolated, and nothing outside it', async ({
  page,
  request,
}) => {
  const free = await listen(() => {})
  await free.close()
  const server = spawn(process.execPath, [COMMAND, '--port', new URL(free.url).port])
  try {
    expect(String(await once(server.stdout, 'data'))).toContain(free.url)
    await page.goto(free.url)
    await expect(page.getByRole('button', { name: 'New project' })).toBeVisible()
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true)
    expect((await request.get(`${free.url}/..%2fcli%2flatch.js`)).status()).toBe(404)
  } finally {
    server.kill()
  }
})

test('the command says what is wrong with a port, and never moves to another', async () => {
  const taken = await listen(() => {})
  expect(run('--port', new URL(taken.url).port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in use'),
  })
  await taken.close()
  expect(run('--port', 'eighty')).toMatchObject({ status: 1, stderr: expect.stringContaining('not a port') })
})

// oxlint-disable-next-line no-empty-pattern -- Playwright reads a test's needs from this pattern.
test('a global install from a git URL gets its build tools, and leaves a working command', ({}, info) => {
  const { bin, scripts } = JSON.parse(readFileSync('package.json', 'utf8'))
  // Our own `prepare`, with a build that takes no time and needs no registry.
  const repository = nativeRepository({
    'package.json': JSON.stringify({
      name: 'latch',
      version: '1.0.0',
      type: 'module',
      bin,
      files: ['dist'],
      scripts: { prepare: scripts.prepare, build: 'node build.js' },
      devDependencies: { tool: 'file:tool' },
    }),
    'src/build/global-install.js': readFileSync('src/build/global-install.js', 'utf8'),
    'tool/package.json': '{ "name": "tool", "version": "1.0.0" }',
    'tool/index.js': `module.exports = '#!/usr/bin/env node\\nconsole.log("built")'`,
    'build.js': `import fs from 'node:fs'; import built from 'tool'
      fs.mkdirSync('dist/cli', { recursive: true }); fs.writeFileSync('${COMMAND}', built)`,
  })
  const npm = (...args) =>
    execFileSync('npm', [...args, '--offline', '--cache', info.outputPath('cache')], {
      cwd: repository.path,
      stdio: 'pipe',
    })
  npm('install', '--package-lock-only', '--ignore-scripts')
  repository.commit('Lock')

  const prefix = info.outputPath('prefix')
  npm('install', '--global', '--prefix', prefix, `git+${pathToFileURL(repository.path).href}`)
  repository.remove()
  expect(execFileSync(join(prefix, 'bin/latch'), { encoding: 'utf8' })).toBe('built\n')
})
