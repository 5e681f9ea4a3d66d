import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { serveApp } from '../../src/cli/serve'
import { headersFor } from '../../src/protocol/headers'
import { listen } from './server'

/** One script that defines the global `name` as the exports of `entry`. */
export async function bundle(entry, name) {
  const lib = { entry: fileURLToPath(entry), name, formats: ['iife'] }
  const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { lib, write: false } })
  return output[0].code
}

/** Serves a page that has only `client.startWorkspace`, and beside it the files of `more`, by path. */
export async function serveWorkspacePage(more = {}) {
  const worker = readdirSync('dist/app/assets').find(
    (name) => /^workspace-[\w-]{8}\.js$/.test(name) && isWorker(name),
  )
  const app = serveApp('dist/app')
  const files = {
    '/': '<!doctype html><script src="client.js"></script>',
    '/client.js': await bundle(new URL('./workspace-client.ts', import.meta.url), 'client'),
    '/workspace.js': `import './assets/${worker}'`,
    ...more,
  }
  return listen((request, response) => {
    const body = files[request.url]
    if (body === undefined) return app(request, response)
    const type = request.url === '/' ? 'text/html' : 'text/javascript'
    response.writeHead(200, { ...headersFor('/'), 'Content-Type': `${type}; charset=utf-8` }).end(body)
  })
}

/** The page has a chunk of the same name. Only the worker names a lock after its thread. */
const isWorker = (name) => readFileSync(`dist/app/assets/${name}`, 'utf8').includes('thread:')
