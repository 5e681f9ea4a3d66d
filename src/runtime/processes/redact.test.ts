import { expect, test } from 'vitest'
import { encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { withoutSecrets } from './redact'

test.each([
  ['.env', 'KEY=abcdef\r\nOTHER=abcdef-and-more\r\n', 'abcdef-and-more'],
  ['.env', 'PHRASE="my pass phrase"', 'my pass phrase'],
  ['.env', 'PHRASE=my pass phrase # a note', 'my pass phrase'],
  ['secrets.json', '{"user":"someone","token":"abc123xyz"}', 'abc123xyz'],
])('a value in %s of %j is blanked out whole', async (path, content, value) => {
  const tree = Tree.empty.apply([{ path, after: { mode: 'file', hash: 'a', size: 1 } }])
  const files = { blobs: async () => [encodeText(content)] }
  expect(await withoutSecrets(`got ${value}.`, tree, files)).toBe('got [secret].')
})
