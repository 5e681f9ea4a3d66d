import { overPorts } from '../src/code/grant-files'
import { createRetrieval } from '../src/code/retrieval/retrieval'
import { serveThread } from '../src/protocol/thread'

// The worker is named after its project.
serveThread(overPorts(createRetrieval(self.name)))
