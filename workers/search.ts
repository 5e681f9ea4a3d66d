import { createTextSearch } from '../src/code/text-search'
import { serveThread } from '../src/protocol/thread'

serveThread(createTextSearch())
