import { EventEmitter } from 'node:events'
import { nextTick } from '../event-loop'

/** The release whose behaviour is followed. */
export const NODE_VERSION = '26.15.1'

const clock = performance.now.bind(performance)
const nanoseconds = () => BigInt(Math.round(clock() * 1e6))

function hrtime([seconds, nanos]: [number, number] = [0, 0]): [number, number] {
  const elapsed = Number(nanoseconds()) - seconds * 1e9 - nanos
  return [Math.floor(elapsed / 1e9), elapsed % 1e9]
}

/** What needs no other module, since the shims read it as they load. `startProcess` adds the rest. */
export const process = Object.assign(new EventEmitter(), {
  [Symbol.toStringTag]: 'process',
  title: 'node',
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
  release: { name: 'node' },
  platform: 'linux',
  arch: 'x64',
  pid: 2,
  ppid: 1,
  argv0: 'node',
  execPath: '/usr/bin/node',
  execArgv: [],
  env: {},
  config: { variables: {} },
  features: { require_module: true, typescript: 'strip' },
  exitCode: undefined,
  cwd: () => '/',
  umask: () => 0o022,
  getuid: () => 1000,
  getgid: () => 1000,
  nextTick,
  hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
  uptime: () => clock() / 1000,
  // A worker cannot measure these.
  memoryUsage: () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0, arrayBuffers: 0 }),
  cpuUsage: () => ({ user: 0, system: 0 }),
  setSourceMapsEnabled() {},
  emitWarning(warning: string | Error, type?: string | { type?: string }) {
    const name = (typeof type === 'object' ? type.type : type) ?? 'Warning'
    const error = typeof warning === 'string' ? Object.assign(new Error(warning), { name }) : warning
    nextTick(() => {
      process.stderr.write(`(node:${process.pid}) ${error.name}: ${error.message}\n`)
      process.emit('warning', error)
    })
  },
}) as unknown as NodeJS.Process

/** The shims `require` this file. */
export { process as 'module.exports' }
