import type {
  Response as WireResponse,
  ResponseInputContent,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses'
import type { Image, Reply } from '../chat/entry'
import type { Message } from '../chat/message'
import type { Adapter, Attempt } from './adapter'
import { classify, cutShort, Failure } from './failure'
import { dataUrl, echoReader, sealEcho, validArguments, validId, type AssistantMessage } from './history'
import { openAiClient } from './openai-client'
import { createTranscript } from './transcript'

/** A reply's items in their order. A call stands as its place among the reply's calls, which hold the rest. */
type ResponsesEcho = (ResponseInputItem | { call: number; itemId: string | undefined })[]

const CALL_ID = /^[\w-]{1,64}$/

/** OpenAI's Responses. Nothing is stored there, so reasoning travels with each request, encrypted. */
export const adapter: Adapter = async (request, attempt) => {
  const { config, signal } = attempt
  const readEcho = echoReader<ResponsesEcho>(config)
  const reasons = attempt.sendsExtras && !/^(chat)?gpt-[34]/.test(config.name)
  const events = await openAiClient(attempt).responses.create(
    {
      model: config.name,
      stream: true,
      store: false,
      ...(reasons && { include: ['reasoning.encrypted_content'], reasoning: { summary: 'auto' } }),
      temperature: config.temperature,
      max_output_tokens: config.maxOutputTokens,
      instructions: request.system,
      // Strict is the default here, and it would make every optional argument required.
      tools: request.tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
      input: request.messages.flatMap((message) => wireItems(message, readEcho)),
    },
    { signal },
  )
  return readEvents(events, attempt)
}

function wireItems(
  message: Message,
  readEcho: (message: AssistantMessage) => ResponsesEcho | undefined,
): ResponseInputItem[] {
  if (message.role === 'user') return [{ role: 'user', content: wireContent(message) }]
  if (message.role === 'tool') {
    const output = wireContent(message)
    return [{ type: 'function_call_output', call_id: validId(message.callId, CALL_ID), output }]
  }
  const calls = message.calls.map((call) => ({
    type: 'function_call' as const,
    call_id: validId(call.id, CALL_ID),
    name: call.name,
    arguments: validArguments(call),
  }))
  const echo = readEcho(message)
  if (!echo) return message.text ? [{ role: 'assistant', content: message.text }, ...calls] : calls
  return echo.flatMap((item): ResponseInputItem[] => {
    if (!('call' in item)) return [item]
    return calls.slice(item.call, item.call + 1).map((call) => ({ ...call, id: item.itemId }))
  })
}

function wireContent({ text, images = [] }: { text: string; images?: Image[] }) {
  if (images.length === 0) return text
  const parts = images.map(
    (image) => ({ type: 'input_image', image_url: dataUrl(image), detail: 'auto' }) as const,
  )
  return [{ type: 'input_text' as const, text }, ...parts] satisfies ResponseInputContent[]
}

async function readEvents(events: AsyncIterable<ResponseStreamEvent>, attempt: Attempt): Promise<Reply> {
  const { write, written } = createTranscript(attempt.onEvent)
  const items = new Map<number, ResponseOutputItem>()
  let ended: WireResponse | undefined

  for await (const event of events) {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        write('text', event.delta)
        break
      case 'response.reasoning_text.delta':
      case 'response.reasoning_summary_text.delta':
        write('reasoning', event.delta)
        break
      case 'response.reasoning_summary_part.added':
        if (written().reasoning) write('reasoning', '\n\n')
        break
      case 'response.output_item.added':
        items.set(event.output_index, event.item)
        if (event.item.type === 'function_call') attempt.onEvent({ type: 'call', name: event.item.name })
        if (event.item.type === 'message' && written().text) write('text', '\n\n')
        break
      case 'response.function_call_arguments.delta': {
        const item = items.get(event.output_index)
        if (item?.type === 'function_call') item.arguments += event.delta
        break
      }
      case 'response.output_item.done':
        items.set(event.output_index, event.item)
        break
      case 'response.completed':
      case 'response.incomplete':
        ended = event.response
        break
      case 'response.failed':
        throw classify({ message: 'The response failed.', error: event.response.error })
      case 'error':
        throw classify({ message: event.message, error: event })
      default:
    }
  }

  if (!ended) throw cutShort()
  if (ended.incomplete_details?.reason === 'content_filter') {
    throw new Failure('refused', 'Its content filter stopped the reply.')
  }
  const output = [...items.values()]
  const isWhole = ended.status !== 'incomplete'
  const echo = isWhole ? echoOf(output) : undefined
  return {
    ...written(),
    calls: output
      .filter((item) => item.type === 'function_call')
      .map((item) => ({ id: item.call_id, name: item.name, args: item.arguments })),
    finish: isWhole ? 'stop' : 'length',
    usage: ended.usage ? readUsage(ended.usage) : undefined,
    echo: echo && sealEcho(attempt.config, echo),
  }
}

/** The server refuses reasoning that it cannot decrypt, or that is not followed by the item it led to. */
function echoOf(output: ResponseOutputItem[]): ResponsesEcho | undefined {
  if (output.at(-1)?.type === 'reasoning') return undefined
  if (output.some((item) => item.type === 'reasoning' && !item.encrypted_content)) return undefined
  let call = 0
  return output.flatMap((item): ResponsesEcho => {
    if (item.type === 'function_call') return [{ call: call++, itemId: item.id }]
    return item.type === 'reasoning' || item.type === 'message' ? [item] : []
  })
}

function readUsage(usage: NonNullable<WireResponse['usage']>): Reply['usage'] {
  return {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWrite: usage.input_tokens_details?.cache_write_tokens ?? 0,
  }
}
