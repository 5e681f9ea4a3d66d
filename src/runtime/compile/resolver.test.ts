import { expect, test } from 'vitest'
import { encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { moduleFilesOf } from './module-files'
import { Resolver } from './resolver'

/** An object is JSON, and `-> target` is a symlink. */
async function resolverOf(files, platform = 'node') {
  const changes = Object.entries(files).map(([path, content]) => {
    const text = typeof content === 'string' ? content : JSON.stringify(content)
    return {
      path,
      after: { mode: text.startsWith('-> ') ? 'symlink' : 'file', hash: text.replace('-> ', ''), size: 0 },
    }
  })
  const blobs = async (hashes) => hashes.map(encodeText)
  const resolver = new Resolver(await moduleFilesOf(Tree.empty.apply(changes), { blobs }), platform)
  return (specifier, kind = 'import', importer = 'src/main.ts') => resolver.resolve(specifier, importer, kind)
}

test('a relative import may leave out its extension, or name the file that TypeScript would emit', async () => {
  const resolve = await resolverOf({ 'src/a.ts': '', 'src/a/index.js': '', 'src/b.tsx': '', 'c.mts': '' })
  expect(['./a', './a/', './a.js', './b.js', '../c.mjs', './d'].map((it) => resolve(it))).toEqual([
    'src/a.ts',
    'src/a/index.js',
    'src/a.ts',
    'src/b.tsx',
    'c.mts',
    undefined,
  ])
})

test('the nearest package wins, and its exports choose by condition and hide the rest', async () => {
  const files = {
    'node_modules/@s/p/index.js': '',
    'src/node_modules/@s/p/package.json': {
      name: '@s/p',
      exports: { browser: './b.js', import: './i.js', default: './d.js' },
    },
    ...Object.fromEntries(['b', 'i', 'd'].map((name) => [`src/node_modules/@s/p/${name}.js`, ''])),
  }
  const [node, browser] = [await resolverOf(files), await resolverOf(files, 'browser')]
  expect([node('@s/p'), node('@s/p', 'require'), browser('@s/p')]).toEqual(
    ['i', 'd', 'b'].map((name) => `src/node_modules/@s/p/${name}.js`),
  )
  expect(node('@s/p', 'import', 'main.js')).toBe('node_modules/@s/p/index.js')
  expect(() => node('@s/p/d.js')).toThrow(expect.objectContaining({ code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' }))
})

test('a browser field replaces or empties files and packages, for the browser only', async () => {
  const files = {
    'node_modules/p/package.json': { main: 'node', browser: { './node.js': './web.js', fs: false } },
    'node_modules/p/node.js': '',
    'node_modules/p/web.js': '',
  }
  const browser = await resolverOf(files, 'browser')
  expect([browser('p'), browser('fs', 'require', 'node_modules/p/web.js')]).toEqual([
    'node_modules/p/web.js',
    false,
  ])
  expect((await resolverOf(files))('p')).toBe('node_modules/p/node.js')
})

test('tsconfig paths apply through extends, comments and a BOM', async () => {
  const resolve = await resolverOf({
    'tsconfig.json': '\uFEFF{ /* shared */ "extends": "./config/tsconfig.base", }',
    'config/tsconfig.base.json': {
      extends: '../tsconfig.json',
      compilerOptions: { paths: { '@/*': ['../src/*'], '@/ui/*': ['../kit/*'] } },
    },
    'src/a.ts': '',
    'kit/a.ts': '',
  })
  expect([resolve('@/a'), resolve('@/ui/a')]).toEqual(['src/a.ts', 'kit/a.ts'])
})

test('a linked package resolves to its real path, and a loop of links to nothing', async () => {
  const resolve = await resolverOf({
    'node_modules/p': '-> ../packages/p',
    'packages/p/index.js': '',
    'node_modules/q': '-> q',
  })
  expect([resolve('p'), resolve('q')]).toEqual(['packages/p/index.js', undefined])
})

test('a broken package.json is named', async () => {
  const resolve = await resolverOf({ 'node_modules/p/package.json': '{' })
  expect(() => resolve('p')).toThrow('node_modules/p/package.json is not valid JSON')
})
