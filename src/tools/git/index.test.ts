import { expect, test } from 'vitest'
import { NEVER, twins } from '../../workspace/git.fixture'
import { tools } from '.'

const sizeOf = (chosen) =>
  JSON.stringify(chosen.map(({ name, description, parameters }) => ({ name, description, parameters })))
    .length

async function use(name, args, access) {
  const call = await tools.find((tool) => tool.name === name).prepare(args, { access, signal: NEVER })
  return (await call.run()).text
}

test('the tools stay within their share of each request', () => {
  expect(sizeOf(tools.filter(({ needs }) => needs === 'read'))).toBeLessThanOrEqual(750)
  expect(sizeOf(tools.filter(({ needs }) => needs !== 'read'))).toBeLessThanOrEqual(900)
})

test('git_commit takes only the paths that it is given, and the read tools show the rest', async () => {
  const { latch } = await twins({ 'a.txt': 'a\n' })
  await latch.write({ 'a.txt': 'changed\n', 'é [new].txt': 'new\n' })
  await use('git_commit', { message: '--amend', paths: ['é [new].txt'] }, latch.api)
  expect(await use('git_status', {}, latch.api)).toBe('## main\n M a.txt')
  expect(await use('git_diff', { commit: 'HEAD' }, latch.api)).toContain('+++ b/é [new].txt')
  expect(await use('git_log', { path: 'a.txt' }, latch.api)).toMatch(/^\w{7} [\d-]+ Test Author: First$/)
  await expect(use('git_diff', { commit: '--stat' }, latch.api)).rejects.toThrow("bad revision '--stat'")
})

test('git_commit refuses a file that still has conflict markers', async () => {
  const { latch } = await twins({ 'a.txt': 'a\n' }, (native) => {
    native.git('switch', '-c', 'topic')
    native.commit('Topic', { 'a.txt': 'topic\n' })
    native.git('switch', 'main')
    native.commit('Main', { 'a.txt': 'main\n' })
    native.attempt(['merge', 'topic'])
  })
  await expect(use('git_commit', { message: 'Merge' }, latch.api)).rejects.toThrow(
    'a.txt still has conflict markers',
  )
  await latch.write({ 'a.txt': 'both\n' })
  await use('git_commit', { message: 'Merge' }, latch.api)
  expect(await latch.git('log --merges --format=%s')).toBe('Merge')
})
