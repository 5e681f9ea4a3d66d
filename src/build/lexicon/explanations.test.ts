import { expect, test } from 'vitest'
import { termsIn } from '../../code/retrieval/scan'
import { definitionsIn, explanationsIn } from './explanations'

test("a comment's first sentence explains the code up to the next doc comment", () => {
  const text = `/**
     * Adds the tax to a price. Rounds down.
     */
    function grossAmount(net) {
      // Copyright is held by nobody.
      return net * rate
    }
    /** @internal */
    const other = 1`
  expect(explanationsIn('src/cart.js', text)).toEqual([
    {
      sentence: termsIn('add tax price'),
      details: termsIn('round down'),
      title: termsIn('function gross amount net'),
      body: termsIn('cart net rate'),
    },
  ])
})

test('a definition explains its plain words, and not names or phrases', () => {
  const line = '00000001 06 n 03 lamp 0 Lucifer 0 light_source 1 000 | a thing that shines; "he lit it"'
  expect(definitionsIn(line)).toMatchObject([{ sentence: termsIn('thing shines'), title: termsIn('lamp') }])
})
