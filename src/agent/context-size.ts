import type { LogEntry } from '../chat/entry'
import type { Message, ModelRequest, ToolSchema } from '../chat/message'

/** About right for code and English. A provider's own count corrects it: see `tokensIn`. */
export const CHARACTERS_PER_TOKEN = 3.7

const TOKENS_PER_IMAGE = 1200

const schemaSizes = new WeakMap<ToolSchema, number>()

function schemaSize(tool: ToolSchema): number {
  const size = schemaSizes.get(tool) ?? JSON.stringify(tool).length
  schemaSizes.set(tool, size)
  return size
}

function messageSize(message: Message): number {
  if (message.role !== 'assistant') {
    return message.text.length + (message.images?.length ?? 0) * TOKENS_PER_IMAGE * CHARACTERS_PER_TOKEN
  }
  return sum(message.calls, ({ name, args }) => name.length + args.length + 40) + message.text.length
}

const sum = <Item>(items: readonly Item[], size: (item: Item) => number): number =>
  items.reduce((total, item) => total + size(item), 0)

/** The instructions and the tools' schemas, which no compaction shortens. */
export const tokensOfFixedPart = ({ system, tools }: ModelRequest): number =>
  (system.length + sum(tools, schemaSize)) / CHARACTERS_PER_TOKEN

export const tokensOfMessages = (messages: readonly Message[]): number =>
  sum(messages, messageSize) / CHARACTERS_PER_TOKEN

/** The estimate, unless the provider's count for the last reply shows that the request is larger. */
export function tokensIn(request: ModelRequest, entries: readonly LogEntry[]): number {
  const { messages } = request
  const last = entries.findLast(({ type }) => type === 'assistant' || type === 'compaction')
  const counted = last?.type === 'assistant' && last.usage ? last.usage.input : 0
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant'))
  return Math.max(tokensOfFixedPart(request) + tokensOfMessages(messages), counted + tokensOfMessages(since))
}
