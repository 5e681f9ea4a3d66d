// A stand-in for WebContainer's host, on loopback. The real client library boots against it. Its files are a
// temporary folder, and its processes are this machine's real `node` and `npm`, kept off the network.

import { spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { serveApp } from '../../src/cli/serve'
import { headersFor } from '../../src/protocol/headers'
import { listen } from './server'

const FRAME_FILES = {
  '/headless': ['text/html', '<script type="module" src="/frame.js"></script>'],
  '/frame.js': ['text/javascript', fs.readFileSync('e2e/support/webcontainer-frame.js')],
  '/comlink.js': ['text/javascript', fs.readFileSync('node_modules/@webcontainer/api/dist/vendor/index.js')],
}

/** With `boot: 'hangs'` or `'fails'`, the frame loads and the container never comes. */
async function startStandIn({ boot = 'works' } = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'latch-container-')))
  const workdir = join(home, 'project')
  fs.mkdirSync(workdir)
  // One folder up, our own packages stand for ones that were installed.
  fs.symlinkSync(resolve('node_modules'), join(home, 'node_modules'))
  const at = (path = '') => join(workdir, path)
  const children = new Map()
  /** The groups of programs that exited and left a process running. */
  const strays = new Set()
  const [calls, urls] = [[], []]
  let events, watching

  const emit = (...event) => events.write(`data: ${JSON.stringify(event)}\n\n`)
  const kill = (id) => children.has(id) && process.kill(-children.get(id).pid, 'SIGKILL')
  const teardown = () => {
    clearInterval(watching)
    for (const id of children.keys()) kill(id)
    for (const group of strays) signalGroup(group, 'SIGKILL')
    children.clear()
    strays.clear()
  }

  const methods = {
    build() {
      if (boot === 'fails') throw new Error('out of memory')
      return boot === 'hangs' ? new Promise(() => {}) : undefined
    },
    runtimeInfo: () => ({ cwd: workdir, path: process.env.PATH }),
    readFile: (path) => fs.readFileSync(at(path), 'base64'),
    writeFile: (path, data) => fs.writeFileSync(at(path), data, 'base64'),
    mkdir: (path, options) => fs.mkdirSync(at(path), options),
    rm: (path, options) => fs.rmSync(at(path), options),
    readdir: (path) =>
      fs
        .readdirSync(at(path), { withFileTypes: true })
        .map((it) => ({ name: it.name, 'Symbol(type)': it.isFile() ? 1 : it.isDirectory() ? 2 : 3 })),
    mount({ d: links }, folder) {
      for (const [name, { f }] of Object.entries(links)) fs.symlinkSync(f.l, join(at(folder ?? ''), name))
    },
    watch: () => void (watching = poll(workdir, (path) => emit('watch', 'change', path))),
    teardown() {
      teardown()
      for (const name of fs.readdirSync(workdir)) fs.rmSync(at(name), { recursive: true })
    },
    kill,
    write: (id, keys) => void children.get(id)?.stdin.write(keys.replaceAll('\r', '\n')),
    spawn(id, { command, args, cwd, env }) {
      const offline = { HOME: home, npm_config_offline: 'true', npm_config_update_notifier: 'false' }
      const options = {
        cwd: at(cwd ?? ''),
        env: { PATH: process.env.PATH, ...offline, ...env },
        detached: true,
      }
      const child = spawn(command, args, options)
      children.set(id, child)
      let port
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text) => {
          emit(`output:${id}`, text.replaceAll('\n', '\r\n'))
          const listening = /Listening on (\d+)/.exec(text)
          if (listening) emit('server-ready', (port = Number(listening[1])), `http://127.0.0.1:${port}/`)
        })
      }
      child.on('error', (error) => emit(`output:${id}`, `${error.message}\r\n`))
      child.on('exit', () => children.delete(id) && signalGroup(child.pid, 0) && strays.add(child.pid))
      child.on('close', (code) => {
        if (port) emit('port', port, 'close', '')
        emit(`exit:${id}`, code ?? 143)
      })
    },
  }

  const server = await listen(async (request, response) => {
    const path = request.url.split('?')[0]
    urls.push(request.url)
    response.setHeader('Cross-Origin-Embedder-Policy', 'credentialless')
    response.setHeader('Cross-Origin-Resource-Policy', 'cross-origin')
    if (path === '/events')
      return (events = response.writeHead(200, { 'Content-Type': 'text/event-stream' })).write(': open\n\n')
    if (!path.startsWith('/call/')) {
      const [type, body] = FRAME_FILES[path] ?? ['text/plain', '']
      return response.writeHead(200, { 'Content-Type': type }).end(body)
    }
    const [method, args] = [path.slice('/call/'.length), await json(request)]
    calls.push([method, args[0]])
    try {
      response.end(JSON.stringify({ value: await methods[method](...args) }))
    } catch (error) {
      response.end(JSON.stringify({ error: error.message }))
    }
  })

  return {
    url: server.url,
    urls,
    /** Each call from the frame, as its method and first argument. */
    calls,
    at,
    running: () => children.size + strays.size,
    async close() {
      teardown()
      await server.close()
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

/** False if no process is left in the group. */
function signalGroup(group, signal) {
  try {
    return process.kill(-group, signal)
  } catch {
    return false
  }
}

/** Reports changes in order but late, as WebContainer's watcher may. */
function poll(root, onChange) {
  const scan = (folder, found = new Map()) => {
    for (const name of fs.readdirSync(join(root, folder))) {
      const path = join(folder, name)
      const stat = fs.lstatSync(join(root, path))
      found.set(path, stat.isDirectory() ? 'folder' : `${stat.ctimeMs} ${stat.size}`)
      if (stat.isDirectory()) scan(path, found)
    }
    return found
  }
  let known = scan('')
  return setInterval(() => {
    try {
      const now = scan('')
      const changed = [...new Set([...known.keys(), ...now.keys()])].filter(
        (it) => known.get(it) !== now.get(it),
      )
      changed.sort((a, b) => a.startsWith('.latch-') - b.startsWith('.latch-')).forEach(onChange)
      known = now
    } catch {
      // A file went away during the scan. The next one reports it.
    }
  }, 30)
}

/** Fixtures for `test.extend`: the stand-in as WebContainer's host, and a page whose policy names it instead. */
export const standInFixtures = {
  boot: 'works',

  webContainerHost: async ({ boot }, use) => {
    const standIn = await startStandIn({ boot })
    await use(standIn)
    await standIn.close()
  },

  host: async ({ webContainerHost }, use) => {
    const app = serveApp('dist/app')
    const onLoopback = (text) =>
      text
        .replace('https://stackblitz.com', webContainerHost.url)
        .replace('https://*.webcontainer-api.io', 'http://127.0.0.1:*')
    const page = onLoopback(fs.readFileSync('dist/app/index.html', 'utf8'))
    const headers = { ...headersFor('/'), 'Content-Type': 'text/html' }
    headers['Content-Security-Policy'] = onLoopback(headers['Content-Security-Policy'])
    const host = await listen((request, response) =>
      request.url === '/' ? response.writeHead(200, headers).end(page) : app(request, response),
    )
    await use(host)
    await host.close()
  },
}
