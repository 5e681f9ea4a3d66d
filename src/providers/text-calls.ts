import type { ToolCall } from '../chat/entry'
import type { ToolSchema } from '../chat/message'
import { parseObject } from './history'

/** A model can try these where the mode does not offer them. As calls, they get a refusal that it can act on. */
const WRITING_TOOLS = ['write_file', 'edit_file', 'apply_edits', 'delete_file', 'move_file', 'shell']

const OPEN = '<tool_call>'

/**
 * Finds the calls that a model wrote as text, because its server did not parse them. To be told from an
 * example, JSON must be the whole reply, and `<tool_call>` blocks must end it, outside any code block.
 */
export function recoverCalls(
  text: string,
  tools: readonly ToolSchema[],
): { text: string; calls: ToolCall[] } | undefined {
  if (tools.length === 0) return undefined
  const { prose, sources } = taggedBlocks(text.trim()) ?? { prose: '', sources: bareJson(text.trim()) }
  const names = [...tools.map(({ name }) => name), ...WRITING_TOOLS]
  const calls = sources.flatMap((source) => parseCall(source, names) ?? [])
  return calls.length > 0 && calls.length === sources.length ? { text: prose, calls } : undefined
}

function taggedBlocks(text: string): { prose: string; sources: string[] } | undefined {
  const start = text.search(/^<tool_call>/m)
  if (start < 0 || !text.endsWith('</tool_call>')) return undefined
  const prose = text.slice(0, start).trim()
  if (/```|~~~|\b(example|e\.g|for instance|like this|format|syntax|would)\b/i.test(prose)) return undefined
  const blocks = text.slice(start + OPEN.length, -'</tool_call>'.length)
  return { prose, sources: blocks.split(/<\/tool_call>\s*<tool_call>/) }
}

function bareJson(text: string): string[] {
  const json = /^```(?:json)?\r?\n(.*)```$/s.exec(text)?.[1]?.trim() ?? text
  if (!json.startsWith('[')) return json.startsWith('{') ? [json] : []
  const list = parseObject(`{"list":${json}}`)?.list
  return Array.isArray(list) ? list.map((item) => JSON.stringify(item)) : []
}

function parseCall(source: string, names: string[]): ToolCall | undefined {
  const { name, arguments: given, parameters, type: _type, id: _id, ...rest } = parseObject(source) ?? {}
  const value = given ?? parameters
  const args = typeof value === 'string' ? value : JSON.stringify(value ?? null)
  // With any other field, such as a description, it is more likely a tool's definition than a call.
  if (typeof name !== 'string' || !names.includes(name) || Object.keys(rest).length > 0) return undefined
  return parseObject(args) && { id: '', name, args }
}
