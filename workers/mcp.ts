import { serveThread } from '../src/protocol/thread'
import { createMcpWorker } from '../src/reach/mcp/session'

serveThread(createMcpWorker())
