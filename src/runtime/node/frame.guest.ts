// Runs in the sandbox frame. Each program gets a worker of its own, started ahead of time.
import { link, offer, untilAborted } from '../../protocol/rpc'
import { lendCrypto } from './lent-crypto'

interface Started {
  worker: Worker
  failure: Promise<Error>
}

let script: string
let spare: Started | undefined

function startWorker(): Started {
  const worker = new Worker(script)
  const failure = new Promise<Error>((failed) => {
    worker.onerror = ({ message }) => failed(new Error(`The embedded engine failed: ${message}`))
  })
  return { worker, failure }
}

const api = {
  load(program: string): void {
    script = URL.createObjectURL(new Blob([program], { type: 'text/javascript' }))
  },

  /** Gives a worker this port, and terminates it when the signal aborts. */
  async lend(port: MessagePort, signal: AbortSignal): Promise<void> {
    const { worker, failure } = spare ?? startWorker()
    spare = undefined
    const offered = offer(lendCrypto())
    worker.postMessage(null, [port, offered.port])
    const error = await Promise.race([untilAborted(signal), failure])
    worker.terminate()
    offered.close()
    // Not sooner, since starting a worker takes more of the processor than most programs do.
    spare ??= startWorker()
    if (error) throw error
  },

  ping(): void {},
}

export type FrameApi = typeof api

link(sandboxPort, api)
