// The frame that @webcontainer/api talks to, over Comlink. It passes each call on to the stand-in's server.

// The client's own copy of Comlink, whose messages differ from today's.
import { Comlink } from '/comlink.js'

const { expose, proxy } = Comlink

const listeners = new Map()
const events = new EventSource('/events')
events.addEventListener('message', ({ data }) => {
  const [name, ...args] = JSON.parse(data)
  void listeners.get(name)?.(...args)
})

async function call(method, ...args) {
  const response = await fetch(`/call/${method}`, { method: 'POST', body: JSON.stringify(args) })
  const { value, error } = await response.json()
  if (error) throw new Error(error)
  return value
}

const fs = {
  readFile: async (path) => Uint8Array.fromBase64(await call('readFile', path)),
  writeFile: (path, data) =>
    call('writeFile', path, (typeof data === 'string' ? new TextEncoder().encode(data) : data).toBase64()),
  readdir: (path) => call('readdir', path),
  mkdir: (path, options) => call('mkdir', path, options),
  rm: (path, options) => call('rm', path, options),
  async watch(_path, _options, listener) {
    listeners.set('watch', listener)
    await call('watch')
    return proxy({ close: () => listeners.delete('watch') })
  },
}

const instance = {
  fs: () => proxy(fs),
  previewScript() {},
  runtimeInfo: () => call('runtimeInfo'),
  loadFiles: (payload, { mountPoints }) =>
    call('mount', JSON.parse(new TextDecoder().decode(payload)), mountPoints),
  teardown: () => call('teardown'),
  on(event, listener) {
    listeners.set(event, listener)
    return proxy(() => listeners.delete(event))
  },
  async run(request, _stdout, _stderr, output) {
    const id = crypto.randomUUID()
    const exit = Promise.withResolvers()
    listeners.set(`output:${id}`, (text) => output(new TextEncoder().encode(text)))
    listeners.set(`exit:${id}`, (code) => output(null).then(() => exit.resolve(code)))
    await call('spawn', id, request)
    return proxy({
      onExit: exit.promise,
      kill: () => call('kill', id),
      write: (keys) => call('write', id, keys),
    })
  },
}

events.addEventListener('open', () => {
  const { port1, port2 } = new MessageChannel()
  expose({ build: () => call('build').then(() => proxy(instance)) }, port1)
  parent.postMessage({ type: 'init' }, '*', [port2])
})
