import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createBlockLexer } from './blocks'

const PIECES = [
  'text',
  '\n',
  '\n\n',
  '\r\n',
  '- item',
  '1. item',
  '  ',
  '```',
  '# ',
  '> ',
  '---',
  '| a | b |\n|-|-|\n',
]

test('a text that arrives in pieces gives the blocks of the whole text', async () => {
  const shape = (blocks) =>
    blocks.map(({ type, raw }) => [type, raw.trim()]).filter(([type]) => type !== 'space')
  const property = fc.property(
    fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }),
    (pieces) => {
      const lex = createBlockLexer()
      let text = ''
      for (const piece of pieces) lex((text += piece))
      expect(shape(lex(text))).toEqual(shape(createBlockLexer()(text)))
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 500 })
})

test('early blocks are not lexed again, unless the text starts over', () => {
  const lex = createBlockLexer()
  const text = 'one\n\ntwo\n\nthree\n\nfour'
  expect(lex(text)[0]).toBe(lex(`${text} and more`)[0])
  expect(lex('anew').map(({ raw }) => raw)).toEqual(['anew'])
})

test('a very long paragraph stays literal, and the next one does not', () => {
  const [long, , short] = createBlockLexer()(`${'_a_b '.repeat(5000)}\n\n_a_`)
  expect([long, short].map(({ tokens }) => tokens.map(({ type }) => type))).toEqual([['literal'], ['em']])
})
