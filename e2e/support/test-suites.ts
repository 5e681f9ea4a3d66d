// Test files whose every result must be the same under the real runner and the embedded one.

const js = String.raw

export const VITEST_SUITE = {
  'package.json': '{ "type": "module" }',
  'vitest.config.ts': js`
    import { fileURLToPath } from 'node:url'
    import { configDefaults, defineConfig } from 'vitest/config'
    export default defineConfig({
      resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } },
      test: { globals: true, setupFiles: ['./setup.ts'], env: { STAGE: 'ci' }, provide: { port: 80 }, tags: [{ name: 'flaky', retry: 1 }], exclude: [...configDefaults.exclude, 'ignored/**'] },
    })`,
  'setup.ts': js`expect.extend({ toBeEven: (it: number) => ({ pass: it % 2 === 0, message: () => it + ' is odd' }) })`,
  'ignored/a.test.ts': 'throw new Error("excluded")',
  'src/store.ts': js`export const load = (): string => 'real'; export const size = 3; export class Box { open() { return 1 } }`,
  'src/clock.ts': 'export const now = () => 1',
  'src/__mocks__/clock.ts': 'export const now = () => 2',
  'src/greet.ts': js`import { load } from './store.js'; import './look.css'; export const greet = () => 'hello ' + load()`,
  'src/late.ts': js`export const late = 'real'`,
  'src/look.css': 'a {}',
  'basics.test.ts': js`
    import { greet } from '@/greet'
    import { inject } from 'vitest'
    import * as store from './src/store'
    const order: string[] = []
    beforeAll(() => { order.push('all') })
    beforeEach(() => { order.push('each'); return () => order.push('cleaned') })
    describe('group', () => {
      it('runs hooks', () => expect(order).toEqual(['all', 'each']))
      it.each([[1, 2], [2, 5]])('doubles %i to %i', (a, b) => expect(a * 2).toBe(b))
      it.skip('is skipped', () => {})
      it.todo('is to do')
      it.fails('is meant to fail', () => expect(1).toBe(2))
      it('skips itself', ({ skip }) => skip())
    })
    test('uses the config', () => { expect(2).toBeEven(); expect(import.meta.env.STAGE).toBe('ci'); globalThis.leak = 1 })
    test('fails a custom matcher', () => expect(1).toBeEven())
    test('matches loosely', () => expect({ a: [1], b: 'x' }).toMatchObject({ a: expect.arrayContaining([1]), b: expect.any(String) }))
    test('awaits', async () => { await expect(Promise.reject(new Error('no'))).rejects.toThrow('no') })
    test('fails an await', async () => { await expect(Promise.resolve(1)).resolves.toBe(2) })
    test('counts assertions', () => { expect.assertions(2); expect(1).toBe(1) })
    test('counts its own assertions', ({ expect }) => { expect.hasAssertions() })
    test('fails softly', () => { expect.soft(1).toBe(2) })
    test('times out', () => new Promise(() => {}), 30)
    test('exits', () => { process.exit(0) })
    let tries = 0
    test('is retried', { retry: 2 }, () => expect(++tries).toBe(3))
    test('polls', async () => { let n = 0; await expect.poll(() => ++n, { interval: 1 }).toBe(3); await vi.waitUntil(() => ++n > 5, { interval: 1 }) })
    test.extend({ db: async ({}, use) => use('db') })('has a fixture', ({ db }) => expect(db).toBe('db'))
    test('spies on an export', () => {
      const spy = vi.spyOn(store, 'load').mockReturnValueOnce('spy')
      expect([greet(), greet()]).toEqual(['hello spy', 'hello real'])
      expect(spy).toHaveBeenCalledTimes(2)
    })
    test('spies on the console', () => { const log = vi.spyOn(console, 'log').mockImplementation(() => {}); console.log(1); expect(log).toHaveBeenCalledWith(1) })
    const shared = vi.fn()
    test('calls a shared mock', () => { shared(); vi.stubEnv('STAGE', 'stubbed'); vi.stubGlobal('stubbed', 1) })
    test('finds it cleared', () => expect(shared).not.toHaveBeenCalled())
    test('answers by argument', () => { const price = vi.fn(); vi.when(price).calledWith('tea').thenReturn(3); expect([price('tea'), price('jam')]).toEqual([3, undefined]) })
    test('forgets to await', () => { expect(Promise.resolve(1)).resolves.toBe(1) })
    let flakes = 0
    test('has a tag', { tags: ['flaky'] }, () => expect(++flakes).toBe(2))
    test('is given a value', async ({ annotate }) => { await annotate('note'); expect(inject('port')).toBe(80); expectTypeOf(1).toBeNumber() })
    test('waits for imports', async () => { let now; import('./src/clock').then((it) => (now = it.now)); await vi.dynamicImportSettled(); expect(now()).toBe(1) })
    test('fakes time', async () => {
      vi.useFakeTimers().setSystemTime(new Date(1000))
      const ring = vi.fn()
      setTimeout(ring, 60_000)
      await vi.advanceTimersByTimeAsync(60_000)
      expect([ring.mock.calls.length, Date.now()]).toEqual([1, 61_000])
    })
    test('times out under fake timers', () => new Promise((done) => setTimeout(done, 1)), 30)`,
  'mocks.test.ts': js`
    import { expect, test, vi } from 'vitest'
    import { readFileSync } from 'node:fs'
    import { greet } from './src/greet'
    import { now } from './src/clock'
    import { size } from './src/store'
    const { load } = vi.hoisted(() => ({ load: vi.fn(() => 'mock') }))
    vi.mock(import('./src/store'), async (original) => ({ ...(await original()), load }))
    vi.mock('./src/clock')
    vi.mock('node:fs')
    test('replaces a module before its importers load', () => expect([greet(), size, now()]).toEqual(['hello mock', 3, 2]))
    test('mocks a built-in', () => { vi.mocked(readFileSync).mockReturnValue('x'); expect(readFileSync('none')).toBe('x') })
    test('reaches the original', async () => expect((await vi.importActual('./src/store')).load()).toBe('real'))
    test('mocks later', async () => {
      vi.resetModules()
      vi.doMock('./src/store', () => ({ load: () => 'later' }))
      expect((await import('./src/greet')).greet()).toBe('hello later')
    })
    test('mocks for a while', async () => {
      { using _ = vi.doMock('./src/late', () => ({ late: 'mock' })); expect((await import('./src/late')).late).toBe('mock') }
      expect((await import('./src/late')).late).toBe('real')
    })
    test('starts afresh', () => { expect([globalThis.leak, globalThis.stubbed, process.env.STAGE]).toEqual([undefined, undefined, 'ci']); expect(vi.isFakeTimers()).toBe(false) })`,
  'snapshots.test.ts': js`
    test('matches', () => expect({ a: [1] }).toMatchSnapshot())
    test('differs', () => expect('new').toMatchSnapshot())
    test('matches inline', () => expect([1]).toMatchInlineSnapshot('[\n  1,\n]'))
    test('differs inline', () => expect(1).toMatchInlineSnapshot('2'))
    test('matches inline, later', async () => { await expect(Promise.resolve(1)).resolves.toMatchInlineSnapshot('1') })
    test('matches an error', () => expect(() => { throw new Error('x') }).toThrowErrorMatchingInlineSnapshot('[Error: x]'))`,
  '__snapshots__/snapshots.test.ts.snap':
    '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`differs 1`] = `"old"`;\n\nexports[`matches 1`] = `\n{\n  "a": [\n    1,\n  ],\n}\n`;\n',
  'only.test.js': js`test('is left out', () => {}); test.only('is chosen', () => {})`,
}

export const NODE_TEST_FILE = js`
  import assert from 'node:assert/strict'
  import test, { after, afterEach, before, beforeEach, describe, it, mock } from 'node:test'
  const order = []
  describe('group', () => {
    before(() => order.push('before'))
    beforeEach(() => order.push('each'))
    afterEach(() => order.push('done'))
    after(() => order.push('after'))
    it('passes', () => assert.deepEqual(order, ['before', 'each']))
    it('fails', () => assert.equal(1, 2))
    it.skip('is skipped', () => assert.fail())
    describe('inner', () => it('is nested', async () => {}))
  })
  test('saw the hooks', () => assert.deepEqual(order, ['before', 'each', 'done', 'each', 'done', 'each', 'done', 'after']))
  test('is a parent', async (t) => { await t.test('good child', () => {}); await t.test('bad child', () => assert.ok(false)) })
  test('calls back', (t, done) => { setTimeout(done, 1) })
  test('calls back with an error', (t, done) => { setTimeout(done, 1, new Error('no')) })
  test('throws in a timer', () => new Promise(() => setTimeout(() => { throw new Error('late') })))
  test('times out', { timeout: 10 }, () => new Promise((done) => setTimeout(done, 200)))
  test('misses its plan', (t) => { t.plan(2); t.assert.ok(true) })
  test('mocks', (t) => {
    const add = mock.fn((a, b) => a + b)
    add.mock.mockImplementationOnce(() => 0)
    assert.deepEqual([add(1, 2), add(1, 2), add.mock.callCount(), add.mock.calls[1].arguments], [0, 3, 2, [1, 2]])
    t.mock.method(Math, 'random', () => 4)
    t.mock.timers.enable({ apis: ['setTimeout'] })
    setTimeout(add, 9000)
    t.mock.timers.tick(9000)
    assert.deepEqual([Math.random(), add.mock.callCount()], [4, 3])
  })
  test('has its mocks restored', () => assert.ok(Math.random() < 1))
  test.expectFailure('is meant to fail', () => assert.fail())
  test('fails to fail', { expectFailure: true }, () => {})
  test('fails in another way', { expectFailure: /yes/ }, () => { throw new Error('no') })
  test.todo('is to do', () => assert.fail())
  test('waits for a condition', async (t) => { let n = 0; assert.equal(await t.waitFor(() => (assert.ok(++n > 2), n), { interval: 1 }), 3) })
  test('waits in vain', (t) => t.waitFor(() => assert.fail(), { interval: 1, timeout: 5 }))
  test('mocks a property', (t) => {
    const limits = { size: 1 }
    const { mock } = t.mock.property(limits, 'size', 2)
    assert.deepEqual([limits.size++, limits.size, mock.accesses.map((it) => it.type)], [2, 3, ['get', 'set', 'get']])
    mock.restore()
    assert.equal(limits.size, 1)
  })
  test('checks calls', (t) => { const f = t.mock.fn(); f(1); f(2); t.assert.called(f); t.assert.callCount(f, 2); t.assert.nthCalledWith(f, 1, 1); t.assert.lastCalledWith(f, 2) })
  test('finds another call', (t) => { const f = t.mock.fn(); f(1); t.assert.lastCalledWith(f, 2) })`
