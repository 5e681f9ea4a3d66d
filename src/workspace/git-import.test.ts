import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { nativeFolder, nativeRepository } from '../../e2e/support/git'
import { unzip } from '../../e2e/support/zip'
import { importFolder, openProject, temporary, twins } from './git.fixture'

test('the first commit leaves out what is ignored, nested repositories and secret files', async () => {
  const files = {
    '.gitignore': '/out\n',
    'a.txt': 'a',
    'out/b': 'b',
    'lib/out/c': 'c',
    'lib/.git/HEAD': 'x',
    '.env': 'KEY=1',
  }
  const latch = await importFolder(temporary(nativeFolder(files)))
  await latch.write({ 'node_modules/x/index.js': 'x' })
  expect(await latch.git('ls-files')).toBe('.gitignore\na.txt\nlib/out/c')
  expect(await latch.git('status -sb')).toBe('## main\n?? .env')
  expect(await latch.read('lib/.git/HEAD')).toBe('x')
})

test('a project with no files, or with a .git that cannot be read, still gets a repository', async () => {
  for (const files of [{}, { 'a.txt': 'a', '.git/HEAD': `${'1'.repeat(40)}\n` }]) {
    const latch = await importFolder(temporary(nativeFolder({ '.gitignore': '*', ...files })))
    expect((await latch.exported()).git('log', '--format=%s')).toBe('Initial commit')
  }
})

test.each([2, 3, 4])('staged work in an index of version %i is kept', async (version) => {
  const { printAlike } = await twins({ 'src/one.txt': '1\n', 'src/other.txt': '2\n' }, (native) => {
    native.write({ 'src/one.txt': 'staged\n', 'src/only-new.txt': 'new\n' })
    native.git('add', '.')
    native.git('update-index', `--index-version=${version}`)
    if (version > 2) native.git('update-index', '--skip-worktree', 'src/other.txt')
    native.write({ 'src/one.txt': 'working\n' })
  })
  for (const line of ['status -s', 'diff', 'diff --cached']) await printAlike(line)
})

test('a repository with no commit yet takes its first', async () => {
  const { run, printAlike, write } = await twins(undefined, (native) =>
    native.write({ 'a.txt': 'a\n', 'b.txt': 'b\n' }),
  )
  await printAlike('status')
  await write({ 'c.txt': 'c\n' })
  await run('add .', 'reset b.txt', 'commit -m First')
})

test('modes that a folder picker drops, and tracked node_modules, do not show as changes', async () => {
  const native = temporary(
    nativeRepository({ 'run.sh': { executable: 'echo' }, 'node_modules/kept/index.js': 'kept' }),
  )
  const files = Object.entries(unzip(native.zip())).map(([path, it]) => ({ path, content: new Blob([it]) }))
  const latch = await openProject({ kind: 'files', files })
  await latch.write({ 'node_modules/other/index.js': 'installed' })
  expect(await latch.git('status --short')).toBe('')
  await latch.write({ 'node_modules/kept/index.js': 'patched' })
  expect(await latch.git('status --short')).toBe(' M node_modules/kept/index.js')
})

test('CRLF files follow .gitattributes in both directions', async () => {
  const attributes = '* text=auto\n*.bat eol=crlf\n*.raw -text\n'
  const { write, run } = await twins({
    '.gitattributes': attributes,
    'a.txt': 'a\r\n',
    'b.bat': 'b\r\n',
    'sub/c.raw': 'c\r\n',
  })
  await write({
    'a.txt': 'a\r\nmore\r\n',
    'b.bat': 'b\r\nmore\r\n',
    'sub/c.raw': 'c\r\nmore\r\n',
    'sub/new.bat': 'new\r\n',
  })
  await run('add .', 'commit -m More', 'checkout HEAD~1', 'checkout main')
})

test('a checkout made with a global core.autocrlf is clean, and its commits have LF', async () => {
  const native = temporary(nativeRepository({ 'a.txt': 'one\ntwo\n' }))
  native.write({ 'a.txt': null })
  native.git('-c', 'core.autocrlf=true', 'checkout', '.')
  const latch = await importFolder(native)
  expect(await latch.git('status --short')).toBe('')
  await latch.write({ 'a.txt': 'one\r\n2\r\n' })
  await latch.git('commit -am Two')
  expect((await latch.exported()).git('show', 'HEAD:a.txt')).toBe('one\n2')
})

test('an LFS file counts as its pointer, and a changed one is refused', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update('movie').digest('hex')}\nsize 5\n`
  const native = temporary(
    nativeRepository({ '.gitattributes': '*.mp4 filter=lfs -text\n', 'a.mp4': pointer }),
  )
  native.write({ 'a.mp4': 'movie' })
  const latch = await importFolder(native)
  expect(await latch.git('status --short')).toBe('')
  await latch.write({ 'a.mp4': 'another movie' })
  for (const line of ['add .', 'stash'])
    expect((await latch.attempt(line)).stderr).toMatch(/a.mp4 belongs in Git LFS/)
})

test('credentials in an imported config are dropped', async () => {
  const native = temporary(nativeRepository({ 'a.txt': 'a' }))
  native.git('remote', 'add', 'origin', 'https://me:hunter2@example.com/a.git')
  native.git('config', 'http.extraheader', 'Authorization: hunter2')
  const exported = await (await importFolder(native)).exported()
  expect(exported.git('remote', 'get-url', 'origin')).toBe('https://example.com/a.git')
  expect(readFileSync(join(exported.path, '.git/config'), 'utf8')).not.toContain('hunter2')
})
