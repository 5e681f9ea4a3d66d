// A chat would be stuck for good if a server refused something in its history. These parts can go instead.
import type { Message, ModelRequest } from '../chat/message'
import { NO_IMAGES, type Failure } from './failure'

/** By the words in which servers refuse each. */
const REFUSALS = {
  /** Fields that ask for usage, caching or a summary of the reasoning. */
  extras:
    /stream_options|include_usage|tool_stream|cache_control|reasoning[. ]summar|encrypted content is not supported|adaptive/i,
  /** Signed reasoning, which a new key or a compaction can void. */
  echoes: /signature|encrypted|`thinking`.*block|item .*(reasoning|not found)|reasoning_(content|details)/i,
  images: NO_IMAGES,
}

export type OptionalPart = keyof typeof REFUSALS

const IMAGE_NOTE = '[An image here was left out, because you cannot take images. Say so if it matters.]'

export function partsNamedIn({ kind, message }: Failure): OptionalPart[] {
  if (kind !== 'refused' && kind !== 'wrong-url') return []
  return (Object.keys(REFUSALS) as OptionalPart[]).filter((part) => REFUSALS[part].test(message))
}

/** Extras are the adapter's to leave out. */
export function leaveOut(parts: ReadonlySet<OptionalPart>, request: ModelRequest): ModelRequest {
  if (parts.size === 0) return request
  const messages = request.messages.map((message): Message => {
    if (message.role === 'assistant') return parts.has('echoes') ? { ...message, echo: undefined } : message
    if (!parts.has('images') || !message.images?.length) return message
    return { ...message, text: `${message.text}\n\n${IMAGE_NOTE}`, images: undefined }
  })
  return { ...request, messages }
}
