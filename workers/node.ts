import { serveThread } from '../src/protocol/thread'
import { createNodeHost } from '../src/runtime/node/host'

serveThread(createNodeHost())
