// What a browser cannot do. These modules load, since many packages import them and never use them.
import { EventEmitter } from 'node:events'
import { Readable, Writable } from 'node:stream'
import { METHODS, STATUS_CODES } from 'unenv/node/internal/http/constants'
import { refusing } from '../errors'

const LISTEN = 'run a server that listens'
const CONNECT = 'open sockets, though fetch reaches allowed hosts'

const isIPv4 = (text: string) =>
  /^\d+(\.\d+){3}$/.test(text) && URL.parse(`http://${text}`)?.hostname === text
const isIPv6 = (text: string) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`)

class Agent extends EventEmitter {
  destroy(): void {}
}

const sockets = (name: string) => ({
  ...refusing(name, LISTEN, 'createServer createSecureServer Server'),
  ...refusing(name, CONNECT, 'connect createConnection Socket TLSSocket request get ClientRequest'),
  constants: {},
})

const http = (name: string) => ({
  ...sockets(name),
  METHODS,
  STATUS_CODES,
  Agent,
  globalAgent: new Agent(),
  IncomingMessage: class IncomingMessage extends Readable {},
  OutgoingMessage: class OutgoingMessage extends Writable {},
  ServerResponse: class ServerResponse extends Writable {},
})

const dns = refusing(
  'dns',
  'look up names',
  'lookup resolve resolve4 resolve6 resolveMx resolveTxt reverse Resolver',
)

export const unavailableModules = {
  child_process: refusing(
    'child_process',
    'start other processes',
    'exec execSync execFile execFileSync spawn spawnSync fork ChildProcess',
  ),
  cluster: {
    ...refusing('cluster', 'start other processes', 'fork'),
    isPrimary: true,
    isMaster: true,
    isWorker: false,
  },
  worker_threads: {
    ...refusing('worker_threads', 'start threads', 'Worker receiveMessageOnPort'),
    isMainThread: true,
    parentPort: null,
    workerData: null,
    threadId: 0,
    MessageChannel,
    MessagePort,
  },
  http: http('http'),
  https: http('https'),
  http2: sockets('http2'),
  tls: sockets('tls'),
  net: {
    ...sockets('net'),
    isIPv4,
    isIPv6,
    isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  },
  dgram: refusing('dgram', CONNECT, 'createSocket Socket'),
  dns: { ...dns, promises: dns },
  'dns/promises': dns,
  inspector: { ...refusing('inspector', 'be debugged', 'open Session'), url() {} },
  repl: refusing('repl', 'read from a terminal', 'start'),
  sqlite: refusing('sqlite', 'load native addons', 'Database DatabaseSync backup'),
  tty: { ...refusing('tty', 'open a terminal', 'ReadStream WriteStream'), isatty: () => false },
  v8: refusing('v8', "reach V8's internals", 'serialize deserialize getHeapStatistics setFlagsFromString'),
}
