import { expect, test } from 'vitest'
import { TOOLS } from './server.fixture'
import { recoverCalls } from './text-calls'

const JSON_CALL = '{"name": "read_file", "arguments": {"path": "a.txt"}}'
const TAGGED = `<tool_call>\n${JSON_CALL}\n</tool_call>`
const FENCED = `\`\`\`json\n${JSON_CALL}\n\`\`\``
const CALL = { id: '', name: 'read_file', args: '{"path":"a.txt"}' }

test.each([
  ['bare JSON', ` ${JSON_CALL}\n`, '', 1],
  ['one code block', FENCED, '', 1],
  ['JSON with `parameters`', JSON_CALL.replace('arguments', 'parameters'), '', 1],
  ['JSON whose arguments are a string', JSON.stringify({ name: CALL.name, arguments: CALL.args }), '', 1],
  ['a list', `[${JSON_CALL}, ${JSON_CALL}]`, '', 2],
  ['tagged blocks after a remark', `I will look.\n${TAGGED}\n${TAGGED}`, 'I will look.', 2],
])('a reply that is %s is a call', (_, reply, text, count) => {
  expect(recoverCalls(reply, TOOLS)).toEqual({ text, calls: Array.from({ length: count }, () => CALL) })
})

test.each([
  ['JSON after prose', `A call is written so:\n${FENCED}`],
  ['JSON before prose', `${JSON_CALL}\nThat is a call.`],
  ['two code blocks', `${FENCED}\nor\n${FENCED}`],
  ['tags in a code block', `\`\`\`\n${TAGGED}\n\`\`\``],
  ['tags that are called an example', `For example:\n${TAGGED}`],
  ['tags before prose', `${TAGGED}\nThat is what Qwen writes.`],
  ['a tool that Latch does not have', JSON_CALL.replace('read_file', 'get_weather')],
  ['the definition of a tool', JSON.stringify(TOOLS[0])],
  ['other JSON', '{"name": "read_file"}'],
  ['a list with something else in it', `[${JSON_CALL}, 1]`],
  ['broken JSON', JSON_CALL.slice(0, -1)],
])('%s stays text', (_, reply) => {
  expect(recoverCalls(reply, TOOLS)).toBeUndefined()
})

test('a write that is not on offer becomes a call, for the dispatcher to refuse', () => {
  expect(recoverCalls(JSON_CALL.replace('read', 'delete'), TOOLS).calls[0].name).toBe('delete_file')
})

test('nothing is a call in a request that offered no tools', () => {
  expect(recoverCalls(JSON_CALL, [])).toBeUndefined()
})
