import type { Reply } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import { clipMiddle } from '../fs/text'
import type { ModelConfig } from '../protocol/model'
import { networkOf } from '../protocol/network'
import { presetOf } from '../protocol/presets'
import type { Adapter, Attempt } from './adapter'
import { classify, Failure, withoutKey } from './failure'
import { withUniqueIds } from './history'
import { openLine } from './transport'

const IMPORTS = {
  chat: () => import('./chat'),
  responses: () => import('./responses'),
  messages: () => import('./messages'),
}

/** Even for a module that it has, `import()` takes a turn of the event loop. */
const adapters: Partial<Record<keyof typeof IMPORTS, Adapter>> = {}

export async function loadAdapter(config: ModelConfig): Promise<Adapter> {
  const { protocol } = presetOf(config.provider)
  return (adapters[protocol] ??= (await IMPORTS[protocol]()).adapter)
}

/** A local server is silent while it loads the model and reads the prompt, which can take minutes. */
const STALL_SECONDS = { public: 120, local: 600, loopback: 600 }

/** One request. It rejects with the signal's reason, or with a `Failure` that does not hold the key. */
export async function attemptReply(request: ModelRequest, attempt: Omit<Attempt, 'fetch'>): Promise<Reply> {
  const { config, signal } = attempt
  const adapter = await loadAdapter(config)
  signal.throwIfAborted()
  const line = openLine(config.stallSeconds ?? STALL_SECONDS[networkOf(config.baseUrl)], signal)
  try {
    const reply = await adapter(request, { ...attempt, fetch: line.fetch, signal: line.signal })
    signal.throwIfAborted()
    // Empty arguments mean none, unless the reply was cut before they began.
    const calls = reply.calls.map((call) =>
      reply.finish === 'stop' && /^\s*(null\s*)?$/.test(call.args) ? { ...call, args: '{}' } : call,
    )
    const model = { provider: config.provider, name: config.name }
    return { ...reply, calls: withUniqueIds(calls, request.messages), model }
  } catch (error) {
    signal.throwIfAborted()
    throw safeToShow(line.failure() ?? error, config)
  } finally {
    line.close()
  }
}

export function safeToShow(error: unknown, { apiKey }: ModelConfig): Failure {
  const { kind, message, retryAfterMs } = error instanceof Failure ? error : classify(error as Error)
  return new Failure(kind, clipMiddle(withoutKey(message, apiKey), 600), retryAfterMs)
}
