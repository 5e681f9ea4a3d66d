// The SDK's own accumulator fails on what several real servers send, so chunks are put together here.
import type { Reply, ToolCall, Usage } from '../chat/entry'
import type { ModelEvent } from '../protocol/model'
import { cutShort, Failure } from './failure'
import { splitThinking } from './think-tags'
import { createTranscript } from './transcript'

type Loose<Fields> = { [Name in keyof Fields]?: Fields[Name] | null }

/** The union of what servers send, which is more than OpenAI's types allow for. */
export type ChatChunk = Loose<{
  choices: Loose<{ delta: Delta; finish_reason: string }>[]
  usage: WireUsage
}>

type Delta = Loose<{
  content: string | { text?: string; thinking?: { text?: string }[] }[]
  refusal: string
  reasoning: string
  reasoning_content: string
  reasoning_details: ReasoningDetail[]
  tool_calls: CallDelta[]
}>

type CallDelta = Loose<{
  index: number
  id: string
  function: Loose<{ name: string; arguments: string | object }>
  extra_content: object
}>

type WireUsage = Loose<{
  prompt_tokens: number
  completion_tokens: number
  total_tokens: number
  prompt_tokens_details: Loose<
    Record<'cached_tokens' | 'cache_write_tokens' | 'cache_creation_input_tokens', number>
  >
  cost: number
  is_byok: boolean
  cost_details: Loose<{ upstream_inference_cost: number }>
  cost_in_usd_ticks: number
}>

type ReasoningDetail = { type: string; index?: number; text?: string; summary?: string; signature?: string }

export interface ChatEcho {
  /** The reasoning came as `reasoning_content`, and goes back so. */
  hasReasoningContent?: boolean
  /** OpenRouter's signed reasoning. */
  details?: ReasoningDetail[]
  /** Gemini's thought signatures, one place for each call. */
  callExtras?: (object | undefined)[]
}

interface OpenCall extends ToolCall {
  index: number | undefined
  extra?: object
}

export async function readChatStream(
  chunks: AsyncIterable<ChatChunk> | Iterable<ChatChunk>,
  onEvent: (event: ModelEvent) => void,
): Promise<Reply & { echo: ChatEcho }> {
  const { write, written } = createTranscript(onEvent)
  const calls: OpenCall[] = []
  const echo: ChatEcho = {}
  let finish: string | undefined
  let usage: Usage | undefined

  const content = splitThinking(write)

  for await (const chunk of chunks) {
    if (chunk.usage) usage = readUsage(chunk.usage)
    const choice = chunk.choices?.[0]
    finish = choice?.finish_reason || finish
    const delta = choice?.delta ?? {}
    if (delta.reasoning_content) echo.hasReasoningContent = true
    write('reasoning', delta.reasoning_content || delta.reasoning)
    for (const detail of delta.reasoning_details ?? []) addDetail((echo.details ??= []), detail)
    for (const part of Array.isArray(delta.content) ? delta.content : [{ text: delta.content }]) {
      if ('thinking' in part) for (const thought of part.thinking ?? []) write('reasoning', thought.text)
      if (part.text) content.push(part.text)
    }
    write('text', delta.refusal)
    for (const part of delta.tool_calls ?? []) addToCall(calls, part, onEvent)
  }
  content.end()

  if (!finish || /error|insufficient_system_resource/.test(finish)) throw cutShort()
  if (finish === 'content_filter') throw new Failure('refused', 'Its content filter stopped the reply.')
  if (calls.some((call) => call.extra)) echo.callExtras = calls.map((call) => call.extra)
  return {
    ...written(),
    calls: calls.map(({ id, name, args }) => ({ id, name, args })),
    finish: /length|window_exceeded/.test(finish) ? 'length' : 'stop',
    usage,
    echo,
  }
}

function addToCall(calls: OpenCall[], delta: CallDelta, onEvent: (event: ModelEvent) => void): void {
  const index = delta.index ?? undefined
  const name = delta.function?.name
  const args = delta.function?.arguments ?? ''
  let call = calls.findLast((it) => index === undefined || it.index === index)
  // Whole calls can come with no index, or all with the same one. Then a new id or a second name parts them.
  const isAnother = delta.id && call?.id ? delta.id !== call.id : index === undefined && call?.name
  if (!call || (name && isAnother)) {
    call = { index, id: '', name: '', args: '' }
    calls.push(call)
  }
  if (name && !call.name) onEvent({ type: 'call', name })
  call.id ||= delta.id ?? ''
  call.name ||= name ?? ''
  call.args += typeof args === 'string' ? args : JSON.stringify(args)
  call.extra ??= delta.extra_content ?? undefined
}

/** Text and summaries come in pieces, with the signature last. Encrypted blocks come whole. */
function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1)
  if (last?.type !== piece.type || last.index !== piece.index || piece.type === 'reasoning.encrypted') {
    return void details.push({ ...piece })
  }
  if (piece.text) last.text = (last.text ?? '') + piece.text
  if (piece.summary) last.summary = (last.summary ?? '') + piece.summary
  if (piece.signature) last.signature = piece.signature
}

function readUsage(usage: WireUsage): Usage {
  const input = usage.prompt_tokens ?? 0
  const cache = usage.prompt_tokens_details
  return {
    input,
    // xAI and Gemini count reasoning only in the total.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input),
    cacheRead: cache?.cached_tokens ?? 0,
    cacheWrite: cache?.cache_write_tokens ?? cache?.cache_creation_input_tokens ?? 0,
    cost: billed(usage),
  }
}

/** What xAI and OpenRouter say that the request cost. With the user's own upstream key, two parties bill. */
function billed(usage: WireUsage): number | undefined {
  if (typeof usage.cost_in_usd_ticks === 'number') return usage.cost_in_usd_ticks / 1e10
  if (typeof usage.cost !== 'number') return undefined
  return usage.cost + (usage.is_byok ? (usage.cost_details?.upstream_inference_cost ?? 0) : 0)
}
