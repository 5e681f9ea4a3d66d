import type { Image } from '../chat/entry'
import type { Message, ModelRequest } from '../chat/message'
import type { ModelConfig } from '../protocol/model'
import { presetOf, type ChatQuirks } from '../protocol/presets'
import type { ChatEcho } from './chat-stream'
import { dataUrl, echoReader, validArguments, validId, type AssistantMessage } from './history'

type Part = { type: 'text'; text: string; cache_control?: object } | { type: 'image_url'; image_url: object }

interface WireMessage {
  role: string
  content: string | Part[]
  [field: string]: unknown
}

/** Google's stand-in for the signature of a call that Gemini did not write. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } }

export function chatRequest(
  request: ModelRequest,
  config: ModelConfig,
  sendsExtras: boolean,
): { messages: object[] } & Record<string, unknown> {
  const quirks = presetOf(config.provider).quirks ?? {}
  const messages = wireMessages(request.messages, config, quirks)
  if (request.system) messages.unshift({ role: 'system', content: request.system })
  if (sendsExtras && quirks.cachesOnRequest?.test(config.name)) markBreakpoints(messages)
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }))
  return {
    model: config.name,
    stream: true,
    ...(sendsExtras && !quirks.isStrict && { stream_options: { include_usage: true } }),
    temperature: config.temperature,
    [quirks.outputLimitField ?? 'max_tokens']: config.maxOutputTokens,
    ...(tools.length > 0 && { tools, ...(sendsExtras && quirks.toolFields) }),
    messages,
  }
}

function wireMessages(messages: readonly Message[], config: ModelConfig, quirks: ChatQuirks): WireMessage[] {
  const readEcho = echoReader<ChatEcho>(config)
  const idPattern = quirks.isStrict ? /^[a-z\d]{9}$/i : /^.{1,40}$/
  const wire: WireMessage[] = []
  let resultImages: Image[] = []

  function addUser(text: string, images: Image[] = []): void {
    if (quirks.isStrict && wire.at(-1)?.role === 'tool') wire.push({ role: 'assistant', content: 'Noted.' })
    const parts = images.map((image): Part => ({ type: 'image_url', image_url: { url: dataUrl(image) } }))
    if (text) parts.unshift({ type: 'text', text })
    wire.push({ role: 'user', content: images.length > 0 ? parts : text })
  }

  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') addUser(message.text, message.images)
    else if (message.role === 'tool') {
      wire.push({ role: 'tool', tool_call_id: validId(message.callId, idPattern), content: message.text })
      // A result holds only text here, and nothing may come between the results of one reply.
      resultImages.push(...(message.images ?? []))
      if (resultImages.length > 0 && messages[index + 1]?.role !== 'tool') {
        addUser('The images from those results:', resultImages)
        resultImages = []
      }
    } else if (message.text || message.calls.length > 0) {
      wire.push(wireReply(message, readEcho(message), quirks, idPattern))
    }
  }
  return wire
}

function wireReply(
  message: AssistantMessage,
  echo: ChatEcho | undefined,
  quirks: ChatQuirks,
  idPattern: RegExp,
): WireMessage {
  const calls = message.calls.map((call, index) => ({
    id: validId(call.id, idPattern),
    type: 'function',
    function: { name: call.name, arguments: validArguments(call) },
    extra_content: echo?.callExtras?.[index] ?? (quirks.needsSignature && index === 0 ? UNSIGNED : undefined),
  }))
  const reasoning = echo?.hasReasoningContent ? message.reasoning : undefined
  return {
    role: 'assistant',
    content: message.text,
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning_content: reasoning ?? (quirks.needsReasoning ? '' : undefined),
    reasoning_details: echo?.details,
  }
}

/** After the instructions, where the last request ended, and at the end. */
function markBreakpoints(messages: WireMessage[]): void {
  // All text takes the form that can carry a mark, so that a message keeps its form when the mark moves on.
  for (const message of messages) {
    if (message.role === 'assistant' || typeof message.content !== 'string' || !message.content) continue
    message.content = [{ type: 'text', text: message.content }]
  }
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant')
  for (const message of [messages[0], messages[lastReply - 1], messages.at(-1)]) {
    if (!Array.isArray(message?.content)) continue
    const part = message.content.findLast((it) => it.type === 'text')
    if (part) part.cache_control = { type: 'ephemeral' }
  }
}
