import 'fake-indexeddb/auto'
import { readFile } from 'node:fs/promises'
import * as fc from 'fast-check'
import { deleteDB } from 'idb'
import { expect, test, vi } from 'vitest'
import { projectOf } from '../project.fixture'
import { analyse, forEachUse } from './analysis'
import { cutIntoChunks, declarationsIn } from './chunks'
import { createRetrieval } from './retrieval'
import { termsIn } from './scan'
import { openShelves } from './store'
import { identifiersIn, termOf, termsOf } from './terms'

const FILES = {
  'src/http.ts': 'export function parseHTTPHeaders(raw) {\n  return raw.split("\\n")\n}\n',
  'src/cart.py': '# Adds the tax to a price.\ndef gross_amount(net):\n    return net * 1.2\n',
  'src/menu.ts': '\ufeff// Le café du matin\r\nexport const drink = 1\r\n',
}

const loadLexicon = async () => new Uint8Array(await readFile(new URL('lexicon.bin', import.meta.url))).buffer

async function indexed(files, id = crypto.randomUUID()) {
  const project = await projectOf(files)
  const retrieval = createRetrieval(id, loadLexicon)
  const matches = async (query) =>
    (await retrieval.search(project.grant, { query, limit: 5, excerptLines: 8 })).matches
  return {
    ...project,
    retrieval,
    matches,
    paths: async (query) => (await matches(query)).map(({ path }) => path),
  }
}

test('an identifier gives the same terms in every naming style', () => {
  expect(termsIn('parseHTTPHeaders')).toEqual(termsIn('parse_http_headers'))
  expect(termsIn('PARSE_HTTP_HEADERS')).toEqual(expect.arrayContaining(termsIn('parsing the HTTP header')))
})

test('a text gives the terms of its identifiers, whatever was read before it', async () => {
  const text = fc.string({
    unit: fc.constantFrom(...'aBc_9 .é—日\u0301\n'.split(''), '😀'),
    maxLength: 200,
    size: 'max',
  })
  await fc.assert(
    fc.property(text, (it) => {
      expect(termsIn(it)).toEqual(identifiersIn(it).flatMap(termsOf))
    }),
    { seed: 7 },
  )
  expect(termsIn('tax '.repeat(20_000))).toHaveLength(20_000)
})

test('each term of a file is counted, and no other', async () => {
  const word = fc.stringMatching(/^z[a-c]{1,3}$/)
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 100, size: 'max' }), word, (words, sought) => {
      const count = words.filter((it) => termOf(it) === termOf(sought)).length
      const analysis = analyse(words.join('\n'.repeat(10)), false)
      let found = 0
      forEachUse(analysis, termOf(sought), (_, uses) => (found += uses))
      expect(found).toBe(count)
    }),
    { seed: 7 },
  )
})

test('every line is in exactly one chunk, of at most 60 lines', async () => {
  const line = fc.constantFrom('function a() {', '// note', '  x()', '}', '', 'def b():', '@wraps')
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 300, size: 'max' }), (lines) => {
      const chunks = cutIntoChunks(lines, declarationsIn(lines, false))
      expect(chunks.map(({ fromLine }) => fromLine)).toEqual([
        1,
        ...chunks.slice(0, -1).map(({ toLine }) => toLine + 1),
      ])
      expect(chunks.at(-1).toLine).toBe(lines.length)
      expect(chunks.every(({ fromLine, toLine }) => toLine >= fromLine && toLine - fromLine < 60)).toBe(true)
    }),
    { seed: 7 },
  )
})

test('a match starts at the comment of the symbol that it is in', async () => {
  const { matches } = await indexed({
    'a.go': `func First() {\n${'\tstep()\n'.repeat(9)}}\n// Refunds a payment.\nfunc (s *Shop) Second() {\n}\n`,
  })
  expect(await matches('refund payment')).toMatchObject([
    { fromLine: 12, toLine: 14, symbols: ['Second'], strong: true },
  ])
})

test('a word finds code that has only words on the same subject, but never as a strong match', async () => {
  const { matches } = await indexed({
    ...FILES,
    'src/box.ts': 'export const open = (box) => cipher.decrypt(box)\n',
  })
  expect((await matches('encrypted passphrase'))[0]).toMatchObject({ path: 'src/box.ts', strong: false })
})

test('of two files with the words asked for, the one on their subject comes first', async () => {
  const { paths } = await indexed({ 'a.js': 'open(port, font, italic)', 'z.js': 'open(port, ping, gateway)' })
  expect(await paths('open a port')).toEqual(['z.js', 'a.js'])
})

test('a word finds a file that has only its synonym, and only in its path', async () => {
  const { paths } = await indexed({ 'a/price.js': 'run()', 'mock/price.js': 'run()', 'z.js': 'price()' })
  expect((await paths('fake price'))[0]).toBe('mock/price.js')
})

test("a file's name finds it before the files that use it", async () => {
  const { paths } = await indexed({
    'cart.js': 'if (taxRate) return taxRate',
    'tax-rate.js': 'export const taxRate = 0.2',
  })
  expect(await paths('taxRate')).toEqual(['tax-rate.js', 'cart.js'])
})

test('code that does a thing comes before the types that name it', async () => {
  const { paths } = await indexed({ 'a.ts': 'retry: Upload', 'z.ts': 'if (retry) upload()' })
  expect(await paths('retry an upload')).toEqual(['z.ts', 'a.ts'])
})

test('a match is found among more files than get a close look', async () => {
  const others = Array.from({ length: 300 }, (_, n) => [`src/${n}.js`, `if (price) return ${n}`])
  const { paths } = await indexed({ ...Object.fromEntries(others), 'src/z.js': 'const price = dir' })
  expect((await paths('price of a folder'))[0]).toBe('src/z.js')
  expect((await paths('folder'))[0]).toBe('src/z.js')
})

test('a lexicon that fails to load says so, and is tried again', async () => {
  const { grant } = await projectOf(FILES)
  const retrieval = createRetrieval('damaged', vi.fn(loadLexicon).mockResolvedValueOnce(new ArrayBuffer(7)))
  const search = () => retrieval.search(grant, { query: 'tax', limit: 1, excerptLines: 1 })
  await expect(search()).rejects.toThrow('lexicon for code search is damaged')
  expect((await search()).matches).toMatchObject([{ path: 'src/cart.py' }])
})

test('source comes before the docs, types, tests and built files that say the same', async () => {
  const others = ['a.md', 'a.d.ts', 'a.test.ts', 'dist/a.js']
  const { paths } = await indexed(
    Object.fromEntries([...others, 'z.ts'].map((path) => [path, '// Retries an upload.'])),
  )
  const [first, ...rest] = await paths('retry an upload')
  expect([first, rest.toSorted()]).toEqual(['z.ts', others.toSorted()])
})

test('a BOM, CRLF, accents and letter case make no difference', async () => {
  const { matches } = await indexed(FILES)
  expect(await matches('CAFE')).toMatchObject([
    { excerpt: '1\t// Le café du matin\n2\texport const drink = 1' },
  ])
})

test('secret, ignored, installed, minified and binary files are left out', async () => {
  const { paths } = await indexed({
    '.gitignore': 'out\n',
    '.env': 'walrus',
    'out/a.js': 'walrus',
    'node_modules/a/index.js': 'walrus',
    'bundle.js': 'walrus;'.repeat(5000),
    'data.bin': 'walrus\0',
    'kept.js': 'walrus',
  })
  expect(await paths('walrus')).toEqual(['kept.js'])
})

test('the index follows edits, and reads only what changed', async () => {
  const { paths, write, retrieval, grant, fetched } = await indexed(FILES)
  expect(await paths('tax')).toEqual(['src/cart.py'])
  const [edit] = await write({ 'src/http.ts': 'const taxRate = 2\n', 'src/cart.py': null })
  fetched.length = 0
  await retrieval.follow(grant)
  expect(fetched).toEqual([edit.after.hash])
  expect(await paths('tax')).toEqual(['src/http.ts'])
  expect(await paths('split')).toEqual([])
})

test('a stored index is used again until it is deleted', async () => {
  const filesRead = async () => {
    const { retrieval, grant, fetched } = await indexed(FILES, 'stored')
    await retrieval.follow(grant)
    await vi.waitUntil(async () => (await openShelves('stored')('analyses').all()).size === 3, 20_000)
    return fetched.length
  }
  expect([await filesRead(), await filesRead()]).toEqual([3, 0])
  await deleteDB('latch-code:stored')
  expect(await filesRead()).toBe(3)
})

test('talk that is not about the code has no strong match', async () => {
  const { matches } = await indexed(FILES)
  for (const query of ['', 'tax', 'thanks, now add a licence and publish the release']) {
    expect((await matches(query)).filter(({ strong }) => strong)).toEqual([])
  }
})

test('the map keeps to its budget, and to the most used files', async () => {
  const users = Array.from({ length: 200 }, (_, n) => [
    `src/views/view${n}.ts`,
    `export const view${n} = formatPrice()\n`,
  ])
  const { retrieval, grant } = await indexed({
    ...Object.fromEntries(users),
    'src/z/money.ts': 'export function formatPrice() {}\n',
  })
  const map = await retrieval.map(grant, 400)
  expect(map.length).toBeLessThanOrEqual(400)
  expect(map).toContain('201 files: src/views/ 200')
  expect(map).toContain('src/z/\n  money.ts: formatPrice')
})
