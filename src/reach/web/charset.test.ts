import { expect, test } from 'vitest'
import { decodePage } from './charset'

test.each([
  ['the header', 'café', 'latin1', 'text/html; charset=ISO-8859-1'],
  ['a meta element', '<meta charset="iso-8859-1">café', 'latin1', 'text/html'],
  ['the header before a meta element', '<meta charset=latin1>café', 'utf8', 'text/html;charset="utf-8"'],
  ['a byte order mark before the header', '\ufeffcafé', 'utf16le', 'text/plain; charset=utf-8'],
  ['default where its charset is no encoding', 'café', 'utf8', 'text/html; charset=none'],
  ['default where plain text quotes a meta element', '<meta charset=latin1>café', 'utf8', 'text/plain'],
])('a page is decoded by %s', (_, text, encoding, type) => {
  expect(decodePage(Buffer.from(text, encoding), type)).toMatch(/café$/)
})
