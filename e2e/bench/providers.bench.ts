import { build } from 'vite'
import { headersFor } from '../../src/protocol/headers'
import { expect, test } from '../support/latch'
import { listen } from '../support/server'
import { median, report } from './report'

const STEPS = 60

/** The providers alone, as one script that defines `providers`. */
async function bundle() {
  const lib = { entry: 'src/providers/model.ts', name: 'providers', formats: ['iife'] }
  const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { lib, write: false } })
  return output[0].code
}

/** Runs in a worker. Takes turns between a request through the adapter and a bare fetch of the same size. */
async function race({ baseUrl, steps, results }) {
  const config = { id: 'm', provider: 'custom', name: 'scripted', baseUrl, apiKey: 'key' }
  await globalThis.providers.preload(config)
  const model = globalThis.providers.createModel([config])
  const messages = Array.from({ length: results }, (_, n) => [
    { role: 'assistant', text: '', calls: [{ id: `c${n}`, name: 'read_file', args: '{"path":"a"}' }] },
    { role: 'tool', callId: `c${n}`, text: 'const line = "of code"\n'.repeat(100), isError: false },
  ]).flat()
  const headers = { authorization: 'Bearer key', 'content-type': 'application/json' }
  const jobs = {
    bare: async () => {
      const body = JSON.stringify({ messages })
      await (await fetch(`${baseUrl}/chat/completions`, { method: 'POST', headers, body })).text()
    },
    adapter: () => model.reply({ system: '', tools: [], messages }, () => {}, new AbortController().signal),
  }
  const times = { bare: [], adapter: [] }
  for (let step = 0; step < steps; step++) {
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now()
      await job()
      times[name].push(performance.now() - start)
    }
  }
  return times
}

test('what the Chat Completions adapter adds to a request', async ({ page, model }) => {
  const script = await bundle()
  const blank = await listen((request, response) => {
    // The app's headers isolate the page, which gives it a finer clock.
    const [type, body] = request.url === '/' ? ['text/html', ''] : ['text/javascript', script]
    response.writeHead(200, { ...headersFor('/'), 'Content-Type': `${type}; charset=utf-8` }).end(body)
  })
  await page.goto(blank.url)
  for (const results of [1, 30, 300]) {
    const [worker] = await Promise.all([
      page.waitForEvent('worker'),
      page.evaluate(() => void (globalThis.kept = new Worker('providers.js'))),
    ])
    const { bare, adapter } = await worker.evaluate(race, { baseUrl: model.url, steps: STEPS, results })
    const beside = `bare fetch ${median(bare).toFixed(1)} ms; the first ${adapter[0].toFixed(1)} ms`
    report(`A request with ${results} results of 2.3 kB, median`, median(adapter), 'ms', beside)
    expect(model.requests.splice(0)).toHaveLength(2 * STEPS)
  }
  await blank.close()
})
