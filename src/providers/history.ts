// What lets a chat move from one provider to another.
import type { Image, ToolCall } from '../chat/entry'
import type { Message } from '../chat/message'
import type { ModelConfig } from '../protocol/model'

export type AssistantMessage = Extract<Message, { role: 'assistant' }>

interface Echo {
  author: string
  data: unknown
}

/** Signatures and encrypted reasoning are good only for the model, and the server, that made them. */
const authorOf = ({ provider, baseUrl, name }: ModelConfig): string =>
  digest(`${provider} ${baseUrl} ${name}`)

export const sealEcho = (config: ModelConfig, data: unknown): Echo => ({ author: authorOf(config), data })

/** Gives what this model wants back with a reply, or undefined for a reply that another one wrote. */
export function echoReader<Data>(config: ModelConfig): (message: AssistantMessage) => Data | undefined {
  const author = authorOf(config)
  return (message) => {
    const echo = message.echo as Echo | undefined
    return echo?.author === author ? (echo.data as Data) : undefined
  }
}

/** Nine letters and digits, which every provider takes as a call id. FNV-1a, so the same in every request. */
function digest(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (let at = 0; at < text.length; at++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n)
  }
  return hash.toString(36).padStart(9, '0').slice(-9)
}

export const validId = (id: string, pattern: RegExp): string => (pattern.test(id) ? id : digest(id))

/** Some servers give a call no id, and some count from zero in every reply. */
export function withUniqueIds(calls: ToolCall[], history: readonly Message[]): ToolCall[] {
  if (calls.length === 0) return calls
  const taken = new Set([''])
  for (const message of history) if (message.role === 'tool') taken.add(message.callId)
  return calls.map((call) => {
    const id = taken.has(call.id) ? digest(crypto.randomUUID()) : call.id
    taken.add(id)
    return { ...call, id }
  })
}

export function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json)
    return typeof value === 'object' && value && !Array.isArray(value) ? { ...value } : undefined
  } catch {
    return undefined
  }
}

/** Servers parse the calls in the history, and refuse the whole request over one that was cut or malformed. */
export const validArguments = ({ args }: ToolCall): string => (parseObject(args) ? args : '{}')

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`
