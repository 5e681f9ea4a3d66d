import { fileURLToPath } from 'node:url'
import { expect, test } from '@playwright/test'
import sirv from 'sirv'
import { build } from 'vite'
import { nativeRepository, serveRepository } from '../support/git'
import { listen } from '../support/server'
import { corpus } from './corpus'
import { report } from './report'

const TARGETS = [
  ['clone', 'Shallow clone', 2],
  ['commit', 'Add and commit all', 4],
  ['status', 'Status after one edit', 20],
]

// At 30,000 files the comparison takes minutes, nearly all of it lightning-fs's.
for (const count of [3000, 30_000]) {
  test(`git on ${count} files`, async ({ page }, { outputDir }) => {
    await build({
      configFile: false,
      publicDir: false,
      logLevel: 'error',
      build: {
        outDir: outputDir,
        target: 'es2024',
        modulePreload: false,
        minify: false,
        rolldownOptions: {
          input: fileURLToPath(new URL('./git-worker.ts', import.meta.url)),
          output: { entryFileNames: 'worker.js' },
        },
      },
    })
    const files = sirv(outputDir)
    const host = await listen((request, response) =>
      files(request, response, () => response.end('<!doctype html>')),
    )
    const origin = nativeRepository(corpus(count))
    origin.git('repack', '-adq')
    const server = await serveRepository(origin)
    await page.goto(host.url)

    async function measure(subject) {
      const figures = await page.evaluate(
        (request) =>
          new Promise((resolve) => {
            const worker = new Worker('worker.js', { type: 'module' })
            worker.addEventListener('message', ({ data }) => (worker.terminate(), resolve(data)))
            worker.addEventListener('error', ({ message }) => resolve({ error: message }))
            worker.postMessage(request)
          }),
        { subject, url: server.url },
      )
      expect(figures).toMatchObject({ tree: origin.git('rev-parse', 'HEAD^{tree}') })
      return figures
    }

    try {
      const [ours, theirs] = [await measure('latch'), await measure('lightning')]
      const size = `${count.toLocaleString('en')} files`
      for (const [key, name, target] of TARGETS) {
        const beside = `lightning-fs ${Math.round(theirs[key])} ms: ${(theirs[key] / ours[key]).toFixed(1)} times (target ${target})`
        report(`${name}, ${size}`, ours[key], 'ms', beside)
      }
      report(`First status after opening, ${size}`, ours.firstStatus, 'ms')
    } finally {
      await Promise.all([host.close(), server.close()])
      origin.remove()
    }
  })
}
