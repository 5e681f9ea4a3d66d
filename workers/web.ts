import { serveThread } from '../src/protocol/thread'
import { createWebWorker } from '../src/reach/web/page'

serveThread(createWebWorker())
