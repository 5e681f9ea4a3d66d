import { Buffer } from 'buffer'
import { serveThread } from '../src/protocol/thread'
import { createShellService } from '../src/runtime/shell/service'

// just-bash's gzip expects Node's global.
Object.assign(globalThis, { Buffer })

serveThread(createShellService())
