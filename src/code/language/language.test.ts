import { readdirSync, readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packageFiles } from '../../../e2e/support/zip'
import { projectOf } from '../project.fixture'
import { createLanguage } from './language'

const language = createLanguage()
const config = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { lib: ['es5'], module: 'preserve', ...options }, ...rest })
const brief = (problems) =>
  problems.map(({ path, line, message }) => `${path}:${line} ${/TS\d+/.exec(message)[0]}`)
const errorsIn = async (files) =>
  brief((await language.diagnostics((await projectOf(files)).grant, '')).problems)

const SHOP = {
  'tsconfig.json': config(),
  'price.ts': '/** In cents. */\nexport const price = (n: number) => n * 100\n',
  'index.ts': "export * from './price'\n",
  'cart.ts': "import { price } from './index'\nexport const old: string = 1\nprice(2)\n",
}

test('a tsconfig with a BOM, comments, extends, paths and references is honoured', async () => {
  expect(
    await errorsIn({
      'tsconfig.json': '\ufeff// Root\r\n{ "files": [], "references": [{ "path": "./tsconfig.app.json" }], }',
      'tsconfig.app.json': '{ "extends": "./config/base", "include": ["src"] }',
      'config/base.json': config({ noUnusedLocals: true, paths: { '@/*': ['../src/*'] } }),
      'src/a.ts': 'export const a = 1\n',
      'src/b.ts': "\ufeffimport { a } from '@/a'\r\nconst unused = 1\r\nexport const b: string = a\r\n",
    }),
  ).toEqual(['src/b.ts:2 TS6133', 'src/b.ts:3 TS2322'])
})

test('a mistake in a tsconfig is reported', async () => {
  expect(await errorsIn({ 'tsconfig.json': config({ strcit: true }), 'a.ts': '' })).toEqual([
    'tsconfig.json:1 TS5025',
  ])
  expect(await errorsIn({ 'tsconfig.json': '{\n"files": ["a.ts"]\n"exclude": []}', 'a.ts': '' })).toEqual([
    'tsconfig.json:3 TS1005',
  ])
})

test('a project on TypeScript 5 keeps its defaults', async () => {
  const on = (typescript) =>
    errorsIn({
      'tsconfig.json': config(),
      'package.json': JSON.stringify({ devDependencies: { typescript } }),
      'a.ts': 'export function f(a) {}',
    })
  expect([await on('^5.4.0'), await on('^6.0.0')]).toEqual([[], ['a.ts:1 TS7006']])
})

test('installed and linked packages give their types', async () => {
  expect(
    await errorsIn({
      'tsconfig.json': config(),
      'node_modules/a/package.json': '{ "exports": { "types": "./lib/main.d.ts" } }',
      'node_modules/a/lib/main.d.ts': "export * from 'b'",
      'node_modules/@types/b/index.d.ts': 'export const b: number',
      'node_modules/own': { link: '../packages/own' },
      'packages/own/index.ts': 'export const own = 1',
      'main.ts': "import { b } from 'a'\nimport { own } from 'own'\nb.length\nown.length\n",
    }),
  ).toEqual(['main.ts:3 TS2339', 'main.ts:4 TS2339'])
})

test.each(['library', 'react', 'solid'])(
  'before an install, the %s template shows real errors alone',
  async (name) => {
    const root = `src/templates/${name}/`
    const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(root + path).isFile())
    const files = Object.fromEntries(paths.map((path) => [path, readFileSync(root + path)]))
    const broken = "import 'unlisted'\nexport function f(a) {}\n"
    expect(await errorsIn({ ...files, 'src/broken.ts': broken })).toEqual([
      'src/broken.ts:1 TS2882',
      'src/broken.ts:2 TS7006',
    ])
  },
)

test('an edit is blamed for what it breaks in importers, and not for older errors', async () => {
  const { grant, write } = await projectOf(SHOP)
  const caused = async (files) => brief(await language.errorsCaused(grant, await write(files)))
  expect(await caused({ 'cart.ts': null, 'basket.ts': SHOP['cart.ts'] })).toEqual([])
  expect(await caused({ 'price.ts': 'export const price = (n: string) => n\n' })).toEqual([
    'basket.ts:3 TS2345',
  ])
  expect(await caused({ 'price.ts': null })).toEqual(['index.ts:1 TS2307', 'basket.ts:1 TS2305'])
})

test('mending a syntax error is not blamed for the type errors behind it', async () => {
  const { grant, write } = await projectOf({ ...SHOP, 'cart.ts': `${SHOP['cart.ts']}}` })
  expect(await language.errorsCaused(grant, await write({ 'cart.ts': SHOP['cart.ts'] }))).toEqual([])
})

test('real installed types are read: rxjs and its conditional exports', async () => {
  const installed = Object.entries(packageFiles('rxjs')).map(([path, bytes]) => [
    `node_modules/rxjs/${path}`,
    bytes,
  ])
  const main = "import { map, of } from 'rxjs'\nof(1).pipe(map((n) => n.length))\n"
  expect(await errorsIn({ ...Object.fromEntries(installed), 'main.ts': main })).toEqual(['main.ts:2 TS2339'])
})

test('a symbol is found by its name, and a wrong line is corrected', async () => {
  const { grant } = await projectOf(SHOP)
  const at = { path: 'cart.ts', name: 'price', line: 3 }
  expect(await language.definition(grant, at)).toMatchObject([{ path: 'price.ts', line: 2 }])
  expect(await language.hover(grant, at)).toMatchObject({ documentation: 'In cents.' })
  await expect(language.hover(grant, { ...at, line: 2 })).rejects.toThrow('but on 1, 3')
})

test('references are found without a tsconfig too', async () => {
  const { 'tsconfig.json': _, ...files } = SHOP
  const places = await language.references((await projectOf(files)).grant, {
    path: 'price.ts',
    name: 'price',
  })
  expect(places.map(({ path, line }) => `${path}:${line}`).sort()).toEqual([
    'cart.ts:1',
    'cart.ts:3',
    'price.ts:2',
  ])
})

test("the editor's unsaved text is not what the next caller sees", async () => {
  const { grant } = await projectOf(SHOP)
  expect((await language.problems(grant, { path: 'cart.ts', text: 'export {}' })).problems).toEqual([])
  expect(brief((await language.diagnostics(grant, 'cart.ts')).problems)).toEqual(['cart.ts:2 TS2322'])
})

test.each([
  [
    {
      'a.ts': "import './b.js'\nimport './c.css'\nrequire('left-pad')\n// import './d'",
      'b.ts': '',
      'c.css': '',
      'd.ts': '',
    },
    'b.ts c.css left-pad',
  ],
  [
    { 'p/a.py': 'import os\nfrom . import b\nfrom p.c import (x,\n y)', 'p/b.py': '', 'p/c.py': '' },
    'os p/b.py p/c.py',
  ],
  [
    {
      'a.go': 'import (\n "fmt"\n x "m.io/app/b"\n)',
      'go.mod': 'module m.io/app',
      'b/b.go': '',
      'b/b_test.go': '',
    },
    'fmt b/b.go',
  ],
  [
    { 'src/main.rs': 'mod b;\nuse crate::{c::D};\nuse std::io;', 'src/b.rs': '', 'src/c/mod.rs': '' },
    'src/b.rs src/c/mod.rs std',
  ],
  [{ 'src/p/A.java': 'import q.B;', 'src/q/B.java': '' }, 'src/q/B.java'],
  [{ 'index.html': '<script type="module" src="/src/a.ts"></script>', 'src/a.ts': '' }, 'src/a.ts'],
])('the graph knows the imports of %j', async (files, expected) => {
  const edges = await language.graph((await projectOf(files)).grant, {
    path: Object.keys(files)[0],
    direction: 'imports',
    depth: 1,
  })
  expect(edges.map(({ to }) => to).join(' ')).toBe(expected)
})

test('importers are followed as deep as is asked', async () => {
  const { grant } = await projectOf(SHOP)
  const importers = async (depth) =>
    (await language.graph(grant, { path: 'price.ts', direction: 'importers', depth })).map(({ from }) => from)
  expect([await importers(1), await importers(5)]).toEqual([['index.ts'], ['index.ts', 'cart.ts']])
})
