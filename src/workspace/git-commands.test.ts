import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { numbered, twins } from './git.fixture'

const FILES = { 'a.txt': numbered(20), 'b.txt': 'b\n', 'dir/c.txt': 'c\n', '.gitignore': '*.log\n' }

test('staging, moving, restoring and resetting leave what they leave in native git', async () => {
  const { write, run, latch } = await twins(FILES)
  await write({ 'a.txt': 'changed\n', 'b.txt': null, 'new/d.txt': 'd\n', 'x.log': 'log\n' })
  await run(
    'add missing',
    'add x.log',
    'add -u',
    'reset a.txt',
    'add *.txt',
    'restore --staged .',
    'restore b.txt',
    'add -f x.log',
  )
  await run(
    'rm a.txt',
    'rm dir',
    'rm --cached b.txt',
    'mv dir lib',
    'mv a.txt lib',
    'commit -m Move',
    'add .',
    'commit --amend -m Moved',
  )
  await run(
    'commit -m Nothing',
    'reset --soft HEAD~1',
    'commit -m Again',
    'checkout HEAD~1 -- a.txt',
    'restore -s HEAD~1 b.txt dir',
    'reset',
  )
  await run(
    'clean -f',
    'clean -fd',
    'reset --hard HEAD~1',
    'reset --hard ORIG_HEAD',
    'rm -r lib',
    'restore -SW lib',
  )
  await write({ 'b.txt': 'one\n', 'lib/c.txt': 'two\n' })
  await run('add lib', 'commit -m Partial b.txt', 'tag -am Note v1', 'tag v1', 'checkout -- .')
  await latch.exported()
})

test('a switch carries uncommitted work along, and refuses to overwrite it', async () => {
  const { write, run } = await twins(FILES)
  await run('switch -c topic', 'branch bad..name', 'branch topic/x')
  await write({ 'a.txt': 'topic\n', 'only.txt': 'only\n', 'dir/c.txt': null })
  await run('add -A', 'commit -m Topic', 'checkout main')
  await write({ 'b.txt': 'mine\n' })
  await run('switch topic', 'switch -', 'branch -d topic')
  await write({ 'a.txt': 'in the way\n' })
  await run('switch topic', 'restore a.txt')
  await write({ 'only.txt': 'untracked\n' })
  await run(
    'switch topic',
    'clean -f',
    'checkout topic~1',
    'checkout -b other topic',
    'branch -m renamed',
    'branch -D topic',
    'switch topic',
  )
})

test('a merge combines edits, follows renames, and marks conflicts as native git does', async () => {
  const { write, run, printAlike, latch } = await twins({
    ...FILES,
    'moved.txt': numbered(12).toUpperCase(),
    'dos.txt': 'a\r\nb\r\n',
  })
  await run('switch -c topic')
  await write({
    'a.txt': numbered(20, { 2: 'two', 10: 'theirs' }),
    'b.txt': null,
    'both.txt': 'same\ntheirs',
    'dos.txt': 'a\r\nt\r\n',
  })
  await run('mv moved.txt there.txt', 'add -A', 'commit -m Topic', 'switch main')
  await write({
    'a.txt': numbered(20, { 10: 'ours', 19: 'nineteen' }),
    'b.txt': 'kept\n',
    'both.txt': 'same\nours',
    'dos.txt': 'a\r\no\r\n',
  })
  await write({ 'moved.txt': numbered(12, { 1: 'edited' }).toUpperCase() })
  await run('add -A', 'commit -m Main')
  await write({ 'dir/c.txt': 'unrelated work\n' })
  await run('merge --ff-only topic', 'merge topic', 'commit -m Early', 'switch topic')
  await printAlike('status')
  expect((await latch.exported()).git('status', '--short')).toBe(await latch.git('status --short'))

  await run('merge --abort')
  await printAlike('merge topic')
  await run(
    'checkout --theirs a.txt',
    'checkout --ours both.txt dos.txt',
    'rm -f b.txt',
    'add a.txt both.txt dos.txt',
    'commit --no-edit',
    'merge topic',
  )
  await printAlike('log -1 --format=%s')
  await run('switch topic', 'merge main')
  await latch.exported()
})

test('neither a merge nor aborting one discards an edit that is not committed', async () => {
  const { write, run, latch } = await twins({ ...FILES, 'x.bin': '\0' }, (native) => {
    native.git('switch', '-c', 'topic')
    native.commit('Topic', { 'x.bin': '\0topic', 'b.txt': null, 'dir/c.txt': 'topic\n' })
    native.git('switch', 'main')
    native.commit('Main', { 'x.bin': '\0main', 'b.txt': 'main\n' })
  })
  for (const path of ['x.bin', 'b.txt']) {
    await write({ [path]: 'unsaved\n' })
    for (const line of ['merge topic', 'cherry-pick topic'])
      expect((await latch.attempt(line)).stderr).toContain(`overwritten by merge:\n\t${path}`)
    await run(`restore ${path}`)
  }
  await run('merge topic', 'reset --soft HEAD~1')
  await write({ 'dir/c.txt': 'edited since\n' })
  await run('merge --abort', 'restore dir/c.txt', 'merge --abort')
  await run('switch -c behind main~1', 'merge --no-commit main', 'branch -M trunk', 'branch -r made')
})

test('a path that is misspelt, or that holds the only copy of something, stops a command', async () => {
  const { write, run, native } = await twins(FILES)
  await write({ 'a.txt': 'staged\n', 'b.txt': 'edited\n' })
  await run('add a.txt', 'commit -m Half b.txt typo.txt', 'stash push -- typo.txt', 'mv b.txt nowhere/')
  await write({ 'a.txt': 'edited again\n' })
  await run('rm --cached a.txt', 'rm --cached b.txt', 'commit -m Kept b.txt')
  expect(native.git('show', 'HEAD:b.txt')).toBe('edited')
})

test('cleaning leaves a repository inside this one alone', async () => {
  const { latch } = await twins(FILES, (native) => {
    native.git('init', '-q', '--template=', 'inner')
    native.write({ 'inner/src/work.txt': 'work\n', 'loose/x.txt': 'x\n' })
  })
  expect(await latch.git('clean -fd')).toBe('Removing loose/')
  expect(await latch.read('inner/src/work.txt')).toBe('work\n')
})

test('where git is set to ignore modes, an import takes them from the index', async () => {
  const { run, printAlike } = await twins({ ...FILES, 'run.sh': { executable: 'echo\n' } }, (native) => {
    native.git('config', 'core.filemode', 'false')
    native.write({ 'b.txt': { executable: 'b\n' } })
  })
  await printAlike('status --short')
  await run('add -A')
})

test('branches that were merged into each other merge again', async () => {
  const { write, run } = await twins(FILES)
  const commit = async (changes) => (await write({ 'a.txt': numbered(20, changes) }), run('commit -am Edit'))
  await run('branch topic')
  await commit({ 1: 'main' })
  await run('tag before', 'switch topic')
  await commit({ 20: 'topic' })
  await run('switch main', 'merge topic')
  await commit({ 1: 'main again', 20: 'topic' })
  await run('switch topic', 'merge before')
  await commit({ 1: 'main', 20: 'topic again' })
  await run('merge main')
})

test('cherry-pick and revert replay a commit, with or without a conflict', async () => {
  const { write, run, printAlike } = await twins(FILES)
  await run('switch -c topic')
  await write({ 'a.txt': numbered(20, { 3: 'three' }) })
  await run(
    'commit -am Three',
    'switch main',
    'commit --allow-empty -m Empty',
    'cherry-pick topic',
    'revert --no-edit HEAD',
  )
  await write({ 'a.txt': numbered(20, { 3: 'other' }) })
  await run(
    'commit -am Other',
    'cherry-pick topic',
    'cherry-pick --abort',
    'cherry-pick topic',
    'add a.txt',
    'cherry-pick --continue',
  )
  await printAlike('log --format=%s')
})

test('a stash comes back as in native git, which can apply it too', async () => {
  const { write, run, printAlike, latch } = await twins(FILES)
  await write({
    'a.txt': numbered(20, { 1: 'one' }),
    'staged.txt': 's\n',
    'loose.txt': 'l\n',
    'dir/c.txt': null,
  })
  await run('add staged.txt', 'stash', 'stash', 'stash pop', 'stash push -u -m Everything')
  const exported = await latch.exported()
  exported.git('stash', 'pop')
  expect(exported.git('status', '--short')).toBe(' M a.txt\n D dir/c.txt\nA  staged.txt\n?? loose.txt')

  await write({ 'b.txt': 'stashed\n' })
  await run('stash push -m Second -- b.txt')
  for (const line of ['stash list', 'stash show', 'stash show -p stash@{1}']) await printAlike(line)
  await write({ 'b.txt': 'committed\n' })
  await run(
    'commit -am B',
    'stash pop',
    'reset --hard',
    'stash drop',
    'stash apply',
    'stash clear',
    'stash pop',
  )
})

test('any sequence of edits and commands ends as it does in native git', async () => {
  const path = fc.constantFrom('a.txt', 'b.txt', 'dir/c.txt', 'dir/e.txt')
  const step = fc.oneof(
    fc
      .tuple(path, fc.option(fc.constantFrom('one\n', 'two\n', 'three\n')))
      .map(([name, text]) => ({ [name]: text && name + text })),
    fc
      .tuple(fc.constantFrom('add', 'restore', 'reset --', 'restore --staged'), path)
      .map((parts) => parts.join(' ')),
    fc.constantFrom(
      'add -A',
      'commit -m Step',
      'commit -am Step',
      'switch main',
      'switch topic',
      'reset --hard',
    ),
  )
  const agrees = fc.property(fc.array(step, { minLength: 20, maxLength: 20 }), async (steps) => {
    const { write, run } = await twins(FILES, (native) => native.git('branch', 'topic'))
    for (const each of steps) await (typeof each === 'string' ? run(each) : write(each))
  })
  await fc.assert(agrees, { seed: 5, numRuns: 8, endOnFailure: true })
})

test('a hunk is staged, unstaged and reverted byte for byte, and only against the version that was shown', async () => {
  const dos = (changes) =>
    Buffer.from(numbered(20, { 10: 'caf\xe9', ...changes }).replaceAll('\n', '\r\n'), 'latin1')
  const { latch } = await twins({ 'a.txt': dos({}) })
  const { git } = latch.api
  const line = (n) => ({ before: { from: n - 1, to: n }, after: { from: n - 1, to: n } })
  const apply = async (action, side, n) =>
    git.applyHunk(action, 'a.txt', (await git.versions('a.txt', side)).version, line(n))
  await latch.write({ 'a.txt': dos({ 2: 'two', 5: 'five', 18: 'eighteen' }) })
  const { version } = await git.versions('a.txt', 'unstaged')

  await apply('stage', 'unstaged', 2)
  await expect(git.applyHunk('revert', 'a.txt', version, line(18))).rejects.toThrow('has changed meanwhile')
  await apply('stage', 'unstaged', 5)
  await apply('unstage', 'staged', 2)
  await apply('revert', 'unstaged', 18)
  expect(await latch.read('a.txt')).toBe(dos({ 2: 'two', 5: 'five' }).toString('latin1'))
  expect((await latch.exported()).bytes(['show', ':a.txt'])).toEqual(dos({ 5: 'five' }))
})

test('what is not supported says so, and changes nothing', async () => {
  const { latch } = await twins(FILES)
  expect((await latch.attempt('bisect start')).stderr).toMatch(
    /git bisect is not available here. These are: add,/,
  )
  for (const line of ['rebase main', 'pull --rebase', 'pull -r origin main'])
    expect((await latch.attempt(line)).stderr).toMatch(/cannot rebase. Merge instead/)
  expect((await latch.attempt('stash -p')).stderr).toMatch(/cannot ask about hunks/)
  expect((await latch.attempt('add -p')).stderr).toMatch(/no option -p here. It has: --all/)
  expect((await latch.attempt('config alias.x !sh')).stderr).toMatch(/Only user.name/)
  expect((await latch.attempt('add ../outside')).stderr).toMatch(/outside the project/)
  expect((await latch.attempt('mv b.txt .git/config')).exitCode).toBe(128)
  expect((await latch.attempt('commit --allow-empty')).stderr).toMatch(/needs a message/)
  expect(await latch.git('status --short')).toBe('')
})
