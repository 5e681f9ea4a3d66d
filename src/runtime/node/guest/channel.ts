import type { GuestMessage, HostMessage, Job, Transpiled, TypedSource } from '../messages'
import { enqueue, whileWaiting } from './event-loop'

/** Writes go out one by one, since a spin may follow any of them. Only a flood is joined. */
const BURST = { writes: 1000, ms: 50, characters: 16_384 }

const now = performance.now.bind(performance)
const transpiling = new Map<number, (result: Transpiled) => void>()
let port: MessagePort
let burst = { start: 0, writes: 0 }
let held: { stream: 'stdout' | 'stderr'; text: string } | undefined

export function connect(hostPort: MessagePort, onJob: (job: Job) => void): void {
  port = hostPort
  port.onmessage = ({ data }: MessageEvent<HostMessage>) =>
    data.kind === 'start' ? onJob(data) : transpiling.get(data.id)!(data.result)
}

export function send(message: GuestMessage): void {
  release()
  port.postMessage(message)
}

export function print(stream: 'stdout' | 'stderr', text: string): void {
  if (now() - burst.start > BURST.ms) burst = { start: now(), writes: 0 }
  if (++burst.writes <= BURST.writes) return send({ kind: 'output', stream, text })
  if (burst.writes === BURST.writes + 1) enqueue(endBurst)
  if (held?.stream !== stream) release()
  held = { stream, text: (held?.text ?? '') + text }
  if (held.text.length > BURST.characters) release()
}

export function transpile(source: TypedSource): Promise<Transpiled> {
  const id = transpiling.size
  send({ kind: 'transpile', id, source })
  return whileWaiting(new Promise((done) => transpiling.set(id, done)))
}

function endBurst(): void {
  burst.writes = 0
  release()
}

function release(): void {
  if (held) port.postMessage({ kind: 'output', ...held } satisfies GuestMessage)
  held = undefined
}
