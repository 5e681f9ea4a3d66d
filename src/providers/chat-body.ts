import { deepEqual } from 'fast-equals'
import { concatBytes } from '../fs/entry'
import { encodeText } from '../fs/text'

interface Part {
  value: object
  bytes: Uint8Array
}

/** The parts of the last request: its fields, and then each message. */
let known: Part[] = []

/** A request as JSON. It mostly repeats the one before it, so only the parts that differ are encoded anew. */
export function chatBody({ messages, ...fields }: { messages: object[] }): Uint8Array {
  known = [fields, ...messages].map((value, at) => {
    if (known[at] && deepEqual(known[at].value, value)) return known[at]
    const json = JSON.stringify(value)
    const text = at === 0 ? `${json.slice(0, -1)},"messages":[` : at === 1 ? json : `,${json}`
    return { value, bytes: encodeText(text) }
  })
  return concatBytes([...known.map(({ bytes }) => bytes), encodeText(']}')])
}
