import { clipMiddle } from '../fs/text'
import type { ToolCall } from './entry'

const SHORTENED_CHARACTERS = 200

/** Undefined unless they are a JSON object. Models write `null`, or nothing, for no arguments. */
export function parseArgs(written: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(written.trim() || '{}') ?? {}
    return typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined
  } catch {
    return undefined
  }
}

/** Every request repeats every call, and each is parsed only once. */
const checked = new WeakMap<ToolCall, string>()

/** Some servers parse old calls, and reject the whole request over one that was cut short. */
export function wellFormedArgs(call: ToolCall): string {
  const args = checked.get(call) ?? (call.args.includes('{') && parseArgs(call.args) ? call.args : '{}')
  checked.set(call, args)
  return args
}

/** Still JSON, with each long string clipped. */
export const shortenedArgs = (args: string): string =>
  JSON.stringify(parseArgs(args), (_, value: unknown) =>
    typeof value === 'string' ? clipMiddle(value, SHORTENED_CHARACTERS) : value,
  )
