import { expect, test } from 'vitest'
import { listedTool, resultOf } from './listing'

const reads = (name, annotations) => listedTool({ name, annotations, inputSchema: { type: 'object' } }).reads

test('a read tool starts with a reading verb, as a whole word', () => {
  const names = ['get', 'get_issue', 'list-files', 'searchCode', 'FETCH_URL', 'info.disk']
  const others = ['getaway', 'listen', 'headline_set', 'delete_list', 'forget', 'showérs', '']
  expect([...names, ...others].filter((name) => reads(name))).toEqual(names)
})

test('an annotation can make a tool a writer, and never a reader', () => {
  expect(reads('get_and_clear', { readOnlyHint: false })).toBe(false)
  expect(reads('get_and_clear', { destructiveHint: true })).toBe(false)
  expect(reads('drop_table', { readOnlyHint: true })).toBe(false)
})

test('what a model cannot take is named and left out', () => {
  const result = resultOf({
    content: [{ type: 'image', mimeType: 'image/svg+xml', data: 'AA==' }],
    isError: true,
  })
  expect(result).toEqual({
    text: expect.stringContaining('Left out: image/svg+xml'),
    images: [],
    failed: true,
  })
  expect(resultOf({ content: [], structuredContent: { a: 1 } }).text).toBe('{"a":1}')
})
