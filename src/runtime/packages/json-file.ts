import * as z from 'zod'
import { decodeText, encodeText, messageOf } from '../../fs/text'

/** Validates without rebuilding, so that keys keep their order. The schema must not transform. */
export function readJson<Value>(path: string, bytes: Uint8Array, schema: z.ZodType<Value>): Value {
  let value: unknown
  try {
    value = JSON.parse(decodeText(bytes))
  } catch (error) {
    throw new Error(`${path} is not valid JSON: ${messageOf(error)}`)
  }
  const { error } = schema.safeParse(value)
  if (error) throw new Error(`${path} is not valid:\n${z.prettifyError(error)}`)
  return value as Value
}

/** Writes JSON with the BOM, indent, line ends and last line of `model`. */
export function formatLike(model: Uint8Array | undefined, value: unknown): Uint8Array {
  const text = model ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(model) : '{}\n'
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : ''
  const indent = /\n([ \t]+)"/.exec(text)?.[1] ?? '  '
  const json = JSON.stringify(value, null, indent).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n')
  return encodeText(bom + json + text.slice(text.trimEnd().length))
}
