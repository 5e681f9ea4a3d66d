import { serveThread } from '../src/protocol/thread'
import { openDatabase } from '../src/storage/database'
import { createWorkspace } from '../src/workspace/workspace'

serveThread(createWorkspace(openDatabase()))
