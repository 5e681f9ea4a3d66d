// Programs that must print the same and exit the same in Node and in the embedded engine.
// Each is the files of one folder, and the first of them is run.

const js = String.raw

export const PROGRAMS = {
  'orders ticks, promises and timers in CommonJS': {
    'main.cjs': js`
      setTimeout(() => {
        setTimeout(() => console.log('timeout'), 20)
        setImmediate(() => { console.log('immediate'); Promise.resolve().then(() => console.log('between')) })
        setImmediate(() => console.log('second immediate'))
      })
      Promise.resolve().then(() => { process.nextTick(() => console.log('late tick')); queueMicrotask(() => console.log('job')) })
      process.nextTick((word) => console.log(word), 'tick')
      console.log('sync')`,
  },
  'orders ticks and promises in ESM': {
    'main.mjs': js`
      process.nextTick(() => console.log('tick'))
      Promise.resolve().then(() => console.log('promise'))`,
  },
  'orders ticks and promises in ESM that awaits': {
    'main.mjs': js`
      process.nextTick(() => console.log('tick'))
      await Promise.resolve().then(() => console.log('promise'))`,
  },
  'ends when only unreferenced timers are left': {
    'main.cjs': js`
      setInterval(() => {}, 5).unref()
      clearTimeout(setTimeout(() => console.log('cleared'), 1))
      let count = 0
      const timer = setInterval(() => { console.log(++count); if (count === 3) clearInterval(timer) }, 2)
      process.on('beforeExit', (code) => console.log('beforeExit', code))
      process.on('exit', (code) => console.log('exit', code))
      process.exitCode = 4`,
  },
  'stops at process.exit, even if that is caught': {
    'main.cjs': js`
      setTimeout(() => console.log('never'))
      process.on('exit', (code) => console.log('exit', code))
      try { process.exit(3) } catch { console.log('caught') }
      console.log('after')`,
  },
  'fails on an error in a timer': {
    'main.cjs': js`setTimeout(() => { throw new Error('late') }, 5); console.log('a')`,
  },
  'fails on an unhandled rejection': { 'main.cjs': js`Promise.reject(new Error('lost'))` },
  'fails on an error in a microtask': { 'main.cjs': js`queueMicrotask(() => { throw new Error('lost') })` },
  'fails on a top-level await that never settles': {
    'main.mjs': js`console.log('a'); await new Promise(() => {})`,
  },
  'fails on a missing export': {
    'main.mjs': js`import { b } from './a.mjs'; console.log(b)`,
    'a.mjs': 'export const a = 1',
  },
  'lets a program handle its uncaught errors': {
    'main.cjs': js`
      process.on('uncaughtException', (error) => console.log('handled', error.message))
      process.on('unhandledRejection', (error) => console.log('rejected', error))
      setTimeout(() => Promise.reject('why'), 1)
      throw new Error('top')`,
  },
  'links ES modules with cycles, live bindings and top-level await': {
    'main.mjs': js`
      import fallback, { count, bump, "odd name" as odd } from './counter.mjs'
      import * as all from './barrel.mjs'
      import Shape from './shape.mjs'
      import { late } from './slow.mjs'
      import './a.mjs'
      import data from './data.json' with { type: 'json' }
      const one = 1
      bump()
      if (one) bump()
      const shadow = (count) => count
      const { [odd]: picked = count } = {}
      console.log(count, { count }, shadow(9), picked, fallback(), fallback.name, Shape.name, late, data)
      console.log(Object.keys(all), all.inner.count, all.self(), import.meta.url.endsWith('/main.mjs'))
      try { count = 5 } catch (error) { console.log(error.name) }
      console.log((await import('./counter.mjs')).count, (await import('./counter.mjs?fresh')).count)
      console.log(await import('./nowhere.mjs').catch((error) => error.code), typeof require)`,
    'counter.mjs': js`
      export let count = 0
      export function bump() { count++ }
      const odd = 'odd'
      export { odd as "odd name" }
      export default function () { return this }`,
    'shape.mjs': 'export default class {}\n[1].length',
    'barrel.mjs': js`export * from './counter.mjs'; export * as inner from './counter.mjs'; export const self = () => 1, [zed] = [2]`,
    'slow.mjs': js`export const late = await new Promise((done) => setTimeout(done, 5, 'late'))`,
    'a.mjs': js`import { b } from './b.mjs'; export function a() { return 'a' }; console.log(b)`,
    'b.mjs': js`import { a } from './a.mjs'; export const b = a() + 'b'`,
    'data.json': '\uFEFF{ "é": 1 }',
  },
  'loads CommonJS with cycles, a cache and packages': {
    'main.js': js`#!/usr/bin/env node
      console.log(require('./a'), require.main === module, this === exports, require('./lib'))
      console.log(require('dual'), require('dual/extra/x'), require('#own'), require('./esm.mjs').default)
      for (const name of ['dual/hidden.js', 'absent']) try { require(name) } catch (error) { console.log(error.code) }
      const first = require('./lib')
      delete require.cache[require.resolve('./lib')]
      console.log(first === require('./lib'), 'import(x)')
      import('dual').then((it) => console.log(it.default))
        .then(() => import('./a.js')).then((it) => console.log(it.default, it.early))`,
    'package.json': '{ "imports": { "#own": "./lib/index.js" } }',
    'a.js': js`exports.early = 1; exports.seen = require('./b'); exports.late = 2`,
    'b.js': js`module.exports = { ...require('./a') }`,
    'esm.mjs': 'export default "from esm"',
    'lib/index.js': 'module.exports = { lib: true } // no line end',
    'node_modules/dual/package.json': JSON.stringify({
      name: 'dual',
      exports: {
        '.': { browser: './no.js', import: './i.mjs', require: './r.js' },
        './extra/*': './more/*.js',
      },
    }),
    'node_modules/dual/i.mjs': 'export default "imported"',
    'node_modules/dual/r.js': 'module.exports = "required"',
    'node_modules/dual/more/x.js': 'module.exports = "x"',
    'node_modules/dual/hidden.js': '',
  },
  'prints values as Node does': {
    'main.cjs': js`
      class Point { x = 1; #y = 2 }
      const loop = { list: Array.from({ length: 30 }, (_, at) => at * 7), deep: { a: { b: { c: 1 } } } }
      loop.self = loop
      console.log(loop, new Point(), new Map([[1, new Set(['a'])]]), [, 1], -0, 5n, Symbol('s'), () => {}, /x/g)
      console.log('%s is %d%% %o', 'it', 42, [1], new Date(0), Buffer.from('hé'), new Uint8Array(2), Object.create(null))
      console.group('group'); console.log('a\nb'); console.groupEnd(); console.count(); console.count()
      console.table([{ a: 1, b: 'é' }, { a: 22 }])
      console.log(new URL('https://a.test/b?c=1').searchParams.get('c'), [require('util').inspect('x', { colors: true })])
      process.stdout.write(Buffer.from([0xc3])); process.stdout.write(Buffer.from([0xa9, 10]))
      require('fs').writeSync(1, 'by descriptor\n')`,
  },
  'works on files': {
    'main.mjs': js`
      import fs from 'node:fs'
      import { readFile, rm, writeFile } from 'node:fs/promises'
      import { pipeline } from 'node:stream/promises'
      import { createInterface } from 'node:readline'
      fs.mkdirSync('out/deep', { recursive: true })
      fs.appendFileSync('notes/a.txt', 'three')
      fs.renameSync('notes', 'out/moved')
      fs.symlinkSync('moved/a.txt', 'out/link')
      await pipeline(fs.createReadStream('out/link'), fs.createWriteStream('out/copy'))
      for await (const line of createInterface({ input: fs.createReadStream('out/copy') })) console.log([line])
      await writeFile(new URL('gone', import.meta.url), 'x'); await rm('gone')
      fs.cpSync('out/moved', 'again', { recursive: true })
      console.log(fs.readdirSync('out'), fs.readdirSync('again', { recursive: true }).sort(), fs.statSync('out/copy').size)
      console.log(await readFile('gone').catch(({ code, syscall }) => [code, syscall]), fs.existsSync('notes'))
      try { fs.rmdirSync('kept') } catch (error) { console.log(error.code) }
      fs.readFile('out/moved/in/b.txt', 'utf8', (error, text) => console.log(error, text))`,
    'notes/a.txt': 'one\r\ntwo\n',
    'notes/in/b.txt': 'bé',
    'kept/c.txt': '',
  },
  'hashes, compresses and encodes': {
    'main.mjs': js`
      import crypto from 'node:crypto'
      import zlib from 'node:zlib'
      import { promisify } from 'node:util'
      import { Readable } from 'node:stream'
      import { text } from 'node:stream/consumers'
      for (const name of ['md5', 'sha1', 'SHA256', 'sha512']) console.log(crypto.createHash(name).update('é').update('00', 'hex').digest('base64url'))
      console.log(crypto.createHmac('sha256', 'k').update('v').digest('hex'), crypto.pbkdf2Sync('p', 's', 10, 8, 'sha1'))
      console.log(await promisify(crypto.scrypt)('p', 's', 8, { N: 16 }), crypto.randomBytes(70000).length, crypto.randomUUID()[14])
      const key = await crypto.subtle.importKey('raw', Buffer.from('k'), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign'])
      console.log(Buffer.from(await crypto.subtle.sign('HMAC', key, Buffer.from('v'))).toString('hex'))
      console.log(String(zlib.gunzipSync(await promisify(zlib.gzip)('zip'))), String(zlib.inflateSync(Buffer.from('eJxLTEoGAAJNASc=', 'base64'))))
      console.log(await text(Readable.from(['a', 'b']).pipe(zlib.createGzip()).pipe(zlib.createGunzip())))
      for (const bad of [Buffer.from('not zipped'), zlib.gzipSync('cut short').subarray(0, 15)]) try { zlib.gunzipSync(bad) } catch (error) { console.log(error.code) }
      console.log(Buffer.from('-_8', 'base64url'), Buffer.from('aéb').toString('utf8', 1, 3), Buffer.byteLength('é'), await new Response('body').text())`,
  },
  asserts: {
    'main.cjs': js`
      const assert = require('node:assert')
      const checks = [
        () => assert.deepStrictEqual(new Map([[1, 2]]), new Map([[1, 3]])),
        () => assert.deepStrictEqual({ a: undefined }, {}),
        () => assert.deepStrictEqual([NaN, new Date(1), new Set([{}])], [NaN, new Date(1), new Set([{}])]),
        () => assert.deepStrictEqual(Object.create(null), {}),
        () => assert.deepStrictEqual(new URL('https://a.test'), new URL('https://b.test')),
        () => assert.deepStrictEqual(new Error('a', { cause: 1 }), new Error('a', { cause: 2 })),
        () => assert.deepStrictEqual(Buffer.from('a'), Buffer.from('b')),
        () => assert.deepEqual({ a: 1 }, { a: '1' }),
        () => assert.equal(NaN, NaN),
        () => assert.strict.equal(1, '1'),
        () => assert.throws(() => { throw new TypeError('no') }, { name: 'TypeError', message: /n/ }),
        () => assert.throws(() => { throw new TypeError('no') }, RangeError),
        () => assert.throws(() => { throw new TypeError('no') }, /yes/),
        () => assert.throws(() => {}),
        () => assert.deepStrictEqual(Object.create({ a: 1 }), {}),
        () => assert.partialDeepStrictEqual({ a: [1, 2, 3], b: new Error('b', { cause: 1 }), c: 1 }, { a: [1, 3], b: new Error('b') }),
        () => assert.partialDeepStrictEqual([1, 2], [2, 1]),
        () => assert.match('a', /b/),
        () => assert(0),
        () => assert.rejects(Promise.resolve()),
        () => assert.rejects(Promise.reject(new Error('x')), /x/),
      ]
      checks.reduce((last, check, at) => last.then(check).then(() => console.log(at, 'ok'), (error) => console.log(at, error.code)), Promise.resolve())
      try { assert.strictEqual(1, 2) } catch (error) { console.log(error.message, error instanceof assert.AssertionError) }
      for (const message of [['got %d', 1], [(a, b) => a + '/' + b]]) try { assert.strictEqual(1, 2, ...message) } catch (error) { console.log(error.message) }`,
  },
  'has what recent releases added': {
    'main.mjs': js`
      import { AsyncLocalStorage } from 'node:async_hooks'
      import { randomUUIDv7 } from 'node:crypto'
      import fs from 'node:fs'
      import { Readable } from 'node:stream'
      import { bytes } from 'node:stream/consumers'
      import { URLPattern } from 'node:url'
      import util from 'node:util'
      const storage = new AsyncLocalStorage({ defaultValue: 'default' })
      const folders = () => fs.readdirSync('.').filter((name) => name.startsWith('scratch')).length
      {
        using timer = setTimeout(() => console.log('never'), 9e5)
        using first = fs.mkdtempDisposableSync('scratch')
        await using second = await fs.promises.mkdtempDisposable('scratch')
        console.log(folders())
      }
      { using scope = storage.withScope('inner'); console.log(storage.getStore()) }
      console.log(folders(), new AsyncLocalStorage({ defaultValue: 1 }).getStore(), import.meta.main, await bytes(Readable.from(['a'])))
      console.log([['red', 'bold'], '#f80', 'none'].map((style) => util.styleText(style, 'a', { validateStream: false })))
      console.log(util.diff('abc', 'abd'), util.isDeepStrictEqual(new (class A {})(), {}, true), /^[\da-f-]{14}7[\da-f-]{21}$/.test(randomUUIDv7()))
      console.log(new URLPattern({ pathname: '/:id' }).exec('https://a.test/7').pathname.groups.id, RegExp.escape('a.b'), Error.isError(new Error()))
      console.log(Temporal.PlainDate.from('2024-01-31').add({ months: 1 }).toString(), new Map().getOrInsert('a', 1), Uint8Array.of(255).toHex())`,
  },
  'has the smaller built-ins': {
    'main.mjs': js`
      import { EventEmitter, once } from 'node:events'
      import { AsyncLocalStorage } from 'node:async_hooks'
      import { createRequire } from 'node:module'
      import path from 'node:path'
      import querystring from 'node:querystring'
      import { setTimeout as sleep } from 'node:timers/promises'
      import { fileURLToPath, parse, pathToFileURL } from 'node:url'
      import util from 'node:util'
      import vm from 'node:vm'
      import { EOL } from 'os'
      import { spawn } from 'child_process'
      function Old() { EventEmitter.call(this) }
      util.inherits(Old, EventEmitter)
      const old = new Old()
      setImmediate(() => old.emit('go', 1, 2))
      console.log(await once(old, 'go'), await sleep(1, 'slept'), await sleep(9e5, 0, { signal: AbortSignal.timeout(1) }).catch((it) => it.name))
      console.log(path.parse('/a/b.c.d'), path.relative('/a/b', '/a/c'), path.join('a\\b', '../c/'), querystring.parse('a=1&a=2'))
      console.log(fileURLToPath(pathToFileURL('/a b#é')), parse('http://a.test/b?c=1', true).query, [EOL], typeof spawn)
      console.log(util.parseArgs({ args: ['-v', 'x'], options: { v: { type: 'boolean', short: 'v' } }, allowPositionals: true }))
      console.log(util.isDeepStrictEqual([1], [1]), util.isDeepStrictEqual([1], ['1']), util.types.isDate(new Date()))
      const context = { a: 2 }
      console.log(vm.runInNewContext('b = Math.max(a, 1) * 2; typeof process', context), context, createRequire(import.meta.url)('path') === path)
      const storage = new AsyncLocalStorage()
      console.log(await storage.run('held', async () => (await sleep(1), storage.getStore())), storage.getStore())
      process.env.COUNT = 1
      console.log([process.env.COUNT], structuredClone(new Map([[1, 2]])), process.argv.slice(2))`,
  },
}
