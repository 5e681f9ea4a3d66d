import { expect, test } from 'vitest'
import { createEditCheck } from './edit-check'

const PROBLEM = { path: 'a.ts', line: 1, column: 1, message: 'Wrong.' }

/** A large project whose language service is cold, and answers when the test lets it. */
function coldProject() {
  const asked = []
  const problemsCaused = createEditCheck(
    {
      syntax: async () => [],
      types: (changes) =>
        new Promise((answer) => asked.push({ paths: changes.map(({ path }) => path), answer })),
    },
    () => ({ isSmall: false, hasConfig: false }),
    { ms: Infinity },
  )
  const check = (path, stored = async () => [{ path, after: { mode: 'file', hash: path, size: 1 } }]) =>
    problemsCaused([{ path, after: '' }], stored)
  return { check, asked }
}

const nextTask = () => new Promise((done) => setTimeout(done))

test.each([
  [[PROBLEM], 'Your changes caused 1 type error:\na.ts:1:1 Wrong.'],
  [[], ''],
])('an error that is found late is told with a later edit only if it is still there', async (still, told) => {
  const { check, asked } = coldProject()
  expect(await check('a.ts')).toContain('in the background')
  expect(await check('b.ts')).toBe('')
  asked[0].answer([PROBLEM])
  await nextTask()

  const result = check('c.ts')
  await nextTask()
  asked[1].answer(still)
  expect(asked.map(({ paths }) => paths)).toEqual([['a.ts'], ['a.ts', 'b.ts', 'c.ts']])
  expect(await result).toBe(told)
})

test('styles and untyped JavaScript start no type check', async () => {
  const { check, asked } = coldProject()
  for (const path of ['a.css', 'a.js']) expect(await check(path)).toBe('')
  expect(asked).toEqual([])
})

test('an edit that could not be stored starts no type check', async () => {
  const { check, asked } = coldProject()
  await expect(check('a.ts', () => Promise.reject(new Error('Not saved')))).rejects.toThrow('Not saved')
  expect(await check('a.css')).toBe('')
  expect(asked).toEqual([])
})
