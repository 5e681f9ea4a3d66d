import type { RunProgram } from '../../protocol/engine'
import type { NodeHostApi } from '../../protocol/node'
import { untilAborted } from '../../protocol/rpc'
import { INTERRUPTED } from '../../protocol/shell'
import { DisposableThread } from '../../protocol/thread'
import { openSandbox, type Sandbox } from '../sandbox/sandbox'
import type { FrameApi } from './frame.guest'
// oxlint-disable import/default -- The build gives these their default export.
import frameProgram from './frame.guest.ts?guest'
import workerProgram from './guest/main.ts?guest'

const PING_INTERVAL_MS = 1000
const MISSED_PINGS = 15

/** The embedded engine's end on the main thread: one sandbox frame and one host worker for a project. */
export class EmbeddedEngine {
  private readonly host: DisposableThread<NodeHostApi>
  private readonly allowedHosts: () => readonly string[]
  private frame: Promise<Sandbox<FrameApi>> | undefined

  constructor(startHost: () => Worker, allowedHosts: () => readonly string[]) {
    this.host = new DisposableThread(startHost)
    this.allowedHosts = allowedHosts
  }

  readonly run: RunProgram = async (invocation, access, onOutput, signal) => {
    const over = new AbortController()
    const until = AbortSignal.any([signal, over.signal])
    const { port1, port2 } = new MessageChannel()
    const print: typeof onOutput = (stream, text) => until.aborted || onOutput(stream, text)
    try {
      return await Promise.race([
        untilAborted(signal).then(() => INTERRUPTED),
        this.host.run((host) => host.run(invocation, access, port1, print, until)),
        this.lendWorker(port2, until).then(() => INTERRUPTED),
      ])
    } finally {
      over.abort()
    }
  }

  /** Ends every program. The next one opens a new frame, with the hosts that are allowed by then. */
  closeFrame(reason: string): void {
    this.frame?.then((frame) => frame.close(reason)).catch(() => {})
    this.frame = undefined
  }

  dispose(): void {
    this.closeFrame('The project was closed.')
    this.host.dispose()
  }

  private async lendWorker(port: MessagePort, until: AbortSignal): Promise<void> {
    const { api } = await (this.frame ??= this.openFrame())
    // A program that runs out of memory takes the frame's process with it, and no event says so.
    let unanswered = 0
    const watchdog = setInterval(() => {
      if (++unanswered > MISSED_PINGS) this.closeFrame('The program crashed, probably for lack of memory.')
      api.ping().then(
        () => (unanswered = 0),
        () => {},
      )
    }, PING_INTERVAL_MS)
    await api.lend(port, until).finally(() => clearInterval(watchdog))
  }

  private async openFrame(): Promise<Sandbox<FrameApi>> {
    try {
      const frame = await openSandbox<FrameApi>({ program: frameProgram, hosts: this.allowedHosts() })
      await frame.api.load(workerProgram)
      return frame
    } catch (error) {
      this.frame = undefined
      throw error
    }
  }
}
