import { expect, test } from 'vitest'
import { newEntry } from './entry'
import { comparePlan, planStates, staleFiles } from './plan'

const step = (title, ...files) => ({ title, detail: '', files })
const plan = {
  title: 'Plan',
  summary: '',
  steps: [step('One', 'a'), step('Two', 'b')],
  risks: [],
  checks: [],
}
const result = (rest) => newEntry({ type: 'result', callId: '1', status: 'ok', text: '', ...rest })
const propose = () => result({ card: { kind: 'plan', plan, basis: { a: 'old', b: null } } })
const card = propose()
const build = newEntry({ type: 'user', text: '', mode: 'build', builds: { planId: card.id, plan } })
const created = (paths) =>
  paths.map((path) => ({ path, before: undefined, after: { mode: 'file', hash: 'new', size: 1 } }))
const turn = (id, ...paths) => [
  result({ changes: created(paths) }),
  newEntry({ type: 'end', turn: id, outcome: { kind: 'done' }, receipt: created(paths) }),
]
const undo = (id) => newEntry({ type: 'undo', turn: id, paths: [] })
const stateAfter = (...entries) => planStates([card, ...entries])[0]

test('a later plan closes the one that was waiting', () => {
  expect(planStates([card, propose()]).map(({ status }) => status)).toEqual(['closed', 'waiting'])
})

test('a plan is built over as many turns as it takes', () => {
  expect(stateAfter(build, ...turn('first', 'a'))).toMatchObject({ status: 'building', done: new Set([0]) })
  expect(stateAfter(build, ...turn('first', 'a'), ...turn('second', 'b'))).toMatchObject({
    status: 'finished',
    finishedIn: 'second',
  })
})

test('planned against actual names what was left out and what was added', () => {
  const ticked = result({ card: { kind: 'steps-done', steps: [2] } })
  expect(comparePlan(stateAfter(build, ticked, ...turn('first', 'a', 'c')))).toEqual({
    asPlanned: ['a'],
    untouched: ['b'],
    unplanned: ['c'],
  })
})

test('undoing one of its turns leaves the changes of the others, and undoing all makes the plan wait again', () => {
  const built = [build, ...turn('first', 'a'), ...turn('second', 'b')]
  expect(comparePlan(stateAfter(...built, undo('second'))).asPlanned).toEqual(['a'])
  expect(stateAfter(...built, undo('second'), undo('first'))).toMatchObject({
    status: 'waiting',
    done: new Set(),
    finishedIn: undefined,
  })
})

test('a listed file is stale once it has changed, gone or appeared', () => {
  const stale = (hashes) => staleFiles(stateAfter(), (path) => hashes[path])
  expect(stale({ a: 'old', other: 'new' })).toEqual([])
  expect(stale({ a: 'new' })).toEqual(['a'])
  expect(stale({ b: 'new' })).toEqual(['a', 'b'])
})

test('a build that is undone and redone is finished again', () => {
  const redo = newEntry({ type: 'redo', turn: 'first', paths: [], changes: [] })
  const redone = [build, ...turn('first', 'a', 'b'), undo('first'), redo]
  expect(stateAfter(...redone).status).toBe('finished')
  expect(stateAfter(...redone, undo('first')).status).toBe('waiting')
})
