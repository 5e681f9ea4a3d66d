import Anthropic from '@anthropic-ai/sdk'
import type { Image, Reply, ToolCall } from '../chat/entry'
import type { Message } from '../chat/message'
import type { ModelConfig } from '../protocol/model'
import { clientOptions, type Adapter, type Attempt } from './adapter'
import { cutShort, Failure } from './failure'
import { echoReader, parseObject, sealEcho, validId, type AssistantMessage } from './history'
import { createTranscript } from './transcript'

type Block = Anthropic.ContentBlockParam
type Turn = { role: 'user' | 'assistant'; content: Block[] }

/** A reply's blocks in their order. A call stands as its place among the reply's calls. */
type MessagesEcho = (
  Anthropic.ThinkingBlock | Anthropic.RedactedThinkingBlock | Anthropic.TextBlockParam | number
)[]

const CALL_ID = /^[\w-]{1,64}$/
const BREAKPOINT = { cache_control: { type: 'ephemeral' } } as const
/** The API demands a limit, and every model since Claude 4 allows this one. */
const DEFAULT_OUTPUT_TOKENS = 32_000
const BEFORE_ADAPTIVE_THINKING = /^claude-(3|\w+-4(-[015])?(-\d{8})?$)/

/** Anthropic's Messages. Its Chat Completions layer has neither caching nor thinking. */
export const adapter: Adapter = async (request, attempt) => {
  const { config, signal } = attempt
  const client = new Anthropic({
    ...clientOptions(attempt),
    // The SDK adds the version itself.
    baseURL: config.baseUrl.replace(/\/v1\/?$/, ''),
    apiKey: config.apiKey || 'none',
  })
  const thinks = attempt.sendsExtras && !BEFORE_ADAPTIVE_THINKING.test(config.name)
  // There is no temperature: since version 2026-10-21 the API refuses one.
  const body = {
    model: config.name,
    stream: true,
    max_tokens: config.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
    ...(thinks && { thinking: { type: 'adaptive', display: 'summarized' } as const }),
    ...(request.system && { system: [{ type: 'text' as const, text: request.system, ...BREAKPOINT }] }),
    tools: request.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' as const },
    })),
    messages: wireTurns(request.messages, config),
  } as const
  return readEvents(await client.messages.create(body, { signal }), attempt)
}

function wireTurns(messages: readonly Message[], config: ModelConfig): Turn[] {
  const readEcho = echoReader<MessagesEcho>(config)
  const turns: Turn[] = []
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const content =
      message.role === 'assistant' ? replyBlocks(message, readEcho(message)) : userBlocks(message)
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...content)
    else if (content.length > 0) turns.push({ role, content })
  }
  // At the end, and where the last request ended: the server looks only 20 blocks back for a cached prefix.
  for (const turn of turns.filter(({ role }) => role === 'user').slice(-2)) {
    Object.assign(turn.content.at(-1)!, BREAKPOINT)
  }
  return turns
}

function userBlocks(message: Exclude<Message, AssistantMessage>): Block[] {
  const content = [...textBlocks(message.text), ...(message.images ?? []).map(imageBlock)]
  if (message.role === 'user') return content
  const id = validId(message.callId, CALL_ID)
  return [{ type: 'tool_result', tool_use_id: id, content, is_error: message.isError }]
}

function replyBlocks(message: AssistantMessage, echo: MessagesEcho | undefined): Block[] {
  const calls = message.calls.map(({ id, name, args }): Block => ({
    type: 'tool_use',
    id: validId(id, CALL_ID),
    name,
    input: parseObject(args) ?? {},
  }))
  if (!echo) return [...textBlocks(message.text), ...calls]
  return echo.flatMap((block) => (typeof block === 'number' ? (calls[block] ?? []) : block))
}

/** A block of only white space is refused. */
const textBlocks = (text: string): Anthropic.TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : [])

const imageBlock = ({ mediaType, base64 }: Image): Anthropic.ImageBlockParam => ({
  type: 'image',
  source: {
    type: 'base64',
    media_type: mediaType as Anthropic.Base64ImageSource['media_type'],
    data: base64,
  },
})

async function readEvents(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { config, onEvent }: Attempt,
): Promise<Reply> {
  const { write, written } = createTranscript(onEvent)
  const blocks = new Map<number, Anthropic.ContentBlock>()
  const calls = new Map<number, ToolCall>()
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  let stop: Anthropic.StopReason | null = null

  function count(usage: Anthropic.Usage | Anthropic.MessageDeltaUsage): void {
    tokens.input = usage.input_tokens ?? tokens.input
    tokens.output = usage.output_tokens ?? tokens.output
    tokens.cacheRead = usage.cache_read_input_tokens ?? tokens.cacheRead
    tokens.cacheWrite = usage.cache_creation_input_tokens ?? tokens.cacheWrite
  }

  for await (const event of events) {
    if (event.type === 'message_start') count(event.message.usage)
    else if (event.type === 'message_delta') {
      count(event.usage)
      stop = event.delta.stop_reason
    } else if (event.type === 'content_block_start') {
      const block = event.content_block
      blocks.set(event.index, block)
      if (block.type !== 'tool_use') continue
      calls.set(event.index, { id: block.id, name: block.name, args: '' })
      onEvent({ type: 'call', name: block.name })
    } else if (event.type === 'content_block_delta') {
      const { delta } = event
      const block = blocks.get(event.index)
      if (block?.type === 'text' && delta.type === 'text_delta') {
        block.text += delta.text
        write('text', delta.text)
      }
      if (block?.type === 'tool_use' && delta.type === 'input_json_delta') {
        calls.get(event.index)!.args += delta.partial_json
      }
      if (block?.type !== 'thinking') continue
      if (delta.type === 'thinking_delta') {
        block.thinking += delta.thinking
        write('reasoning', delta.thinking)
      }
      if (delta.type === 'signature_delta') block.signature = delta.signature
    }
  }

  if (!stop) throw cutShort()
  if (stop === 'refusal') throw new Failure('refused', 'The model declined to answer.')
  const isWhole = stop !== 'max_tokens' && stop !== 'model_context_window_exceeded'
  const echo = isWhole ? echoOf([...blocks.values()]) : undefined
  return {
    ...written(),
    calls: [...calls.values()],
    finish: isWhole ? 'stop' : 'length',
    // Anthropic's count of input leaves out what the cache read and wrote.
    usage: { ...tokens, input: tokens.input + tokens.cacheRead + tokens.cacheWrite },
    echo: echo && sealEcho(config, echo),
  }
}

/** Thinking goes back unchanged and in its place. A reply with none, or with nothing else, needs no echo. */
function echoOf(blocks: Anthropic.ContentBlock[]): MessagesEcho | undefined {
  const isThinking = (block: Anthropic.ContentBlock) =>
    block.type === 'thinking' || block.type === 'redacted_thinking'
  if (!blocks.some(isThinking) || blocks.every(isThinking)) return undefined
  let call = 0
  return blocks.flatMap((block): MessagesEcho => {
    if (block.type === 'tool_use') return [call++]
    if (block.type === 'text') return textBlocks(block.text)
    return isThinking(block) ? [block] : []
  })
}
