import type { Outcome, Reply } from '../chat/entry'
import type { Message, ModelRequest, ToolSchema } from '../chat/message'
import { toMessages } from '../chat/request'
import { messageOf } from '../fs/text'
import { ContextOverflow } from '../protocol/model'
import type { Tool } from '../tools/tool'
import { compact } from './compaction'
import { tokensIn, tokensOfFixedPart, tokensOfMessages } from './context-size'
import { dispatch } from './dispatch'
import { delegateOf } from './subagent'
import type { Turn } from './turn'

/** Shares of the room that the window leaves for messages. The gap keeps compactions, and so cache misses, rare. */
const COMPACT = { from: 0.8, to: 0.55 }
const MIN_ROOM = 1000

const DOES_NOT_FIT =
  "This does not fit the model's context, even after compaction. Shorten the message, give the model a larger context, or choose another model."

/** Calls the model and runs its calls, until it has nothing more to call. */
export async function runLoop(turn: Turn): Promise<Outcome> {
  const { log, budget, signal } = turn
  try {
    for (;;) {
      const message = budget.exhausted()
      if (message) return { kind: 'limit', message }

      const reply = await nextReply(turn)
      await log.stored()
      signal.throwIfAborted()
      reply.calls = reply.calls.map((call) => ({ ...call, id: log.uniqueCallId(call.id) }))
      budget.countUsage(reply.usage)
      log.append({ type: 'assistant', ...reply })
      if (reply.calls.length === 0) return outcomeOf(reply)

      const { endsTurn } = await dispatch(turn, reply, (callId) => delegateOf(turn, callId, runLoop))
      if (endsTurn) return { kind: 'done' }
    }
  } catch (error) {
    return signal.aborted ? { kind: 'stopped' } : { kind: 'error', message: messageOf(error) }
  }
}

function outcomeOf({ finish }: Reply): Outcome {
  if (finish !== 'length') return { kind: 'done' }
  return { kind: 'limit', message: "The reply reached the model's output limit. Send a message to go on." }
}

export function requestFor({
  instructions,
  tools,
  gate,
  log,
}: Pick<Turn, 'instructions' | 'tools' | 'gate' | 'log'>): ModelRequest {
  const offered = tools.filter((tool) => gate.offers(tool)).map(schemaOf)
  const messages = toMessages(log.entries)
  return {
    system: instructions,
    tools: offered,
    messages: offered.length > 0 ? messages : messages.flatMap(wordsOnly),
  }
}

/** A server whose model cannot call tools rejects a history that has calls in it. */
function wordsOnly(message: Message): Message[] {
  if (message.role !== 'assistant') return message.role === 'user' ? [message] : []
  return message.text ? [{ role: 'assistant', text: message.text, calls: [] }] : []
}

const schemas = new WeakMap<Tool, ToolSchema>()

function schemaOf(tool: Tool): ToolSchema {
  const { name, description, parameters } = tool
  if (!schemas.has(tool)) schemas.set(tool, { name, description, parameters })
  return schemas.get(tool)!
}

async function nextReply(turn: Turn): Promise<Reply> {
  const { model, window, log, signal } = turn
  // A fallback may have a smaller window, and a local server tells its own only after the first reply.
  if (model.contextWindow) window.tokens = Math.min(window.tokens ?? Infinity, model.contextWindow)
  let request = requestFor(turn)
  const fixed = tokensOfFixedPart(request)
  const room = () => Math.max(MIN_ROOM, (window.tokens ?? Infinity) - fixed)

  const used = tokensIn(request, log.entries) - fixed
  if (used > room() * COMPACT.from) {
    // Compaction goes by the estimate, which the provider's count may have shown to be low.
    await compact(turn, (room() * COMPACT.to * tokensOfMessages(request.messages)) / used)
    request = requestFor(turn)
  }

  for (;;) {
    try {
      return await model.reply(request, (event) => turn.onModelEvent(event), signal)
    } catch (error) {
      if (!(error instanceof ContextOverflow)) throw error
      window.tokens = Math.min(error.contextWindow ?? Infinity, fixed + tokensOfMessages(request.messages))
      if (!(await compact(turn, room() * COMPACT.to))) {
        throw new Error(`${DOES_NOT_FIT} (${error.message})`, { cause: error })
      }
      request = requestFor(turn)
    }
  }
}
