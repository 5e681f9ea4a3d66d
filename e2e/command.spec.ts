import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { expect, test } from '@playwright/test'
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
