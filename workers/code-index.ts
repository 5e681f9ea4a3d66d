import { overPorts } from '../src/code/grant-files'
import lexiconUrl from '../src/code/retrieval/lexicon.bin?url'
import { createRetrieval } from '../src/code/retrieval/retrieval'
import { serveThread } from '../src/protocol/thread'

async function loadLexicon(): Promise<ArrayBuffer> {
  const response = await fetch(lexiconUrl)
  if (!response.ok) throw new Error(`The lexicon for code search did not load: HTTP ${response.status}.`)
  return response.arrayBuffer()
}

// The worker is named after its project.
serveThread(overPorts(createRetrieval(self.name, loadLexicon)))
