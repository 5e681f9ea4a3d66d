import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, onTestFinished, test } from 'vitest'
import { nativeFolder, nativeRepository, serveRepository } from '../../e2e/support/git'
import { serveGitHub } from '../../e2e/support/github'
import { importFolder, NEVER, newWorkspace, numbered, openProject, temporary } from './git.fixture'

const TOKEN = 'token-for-tests'
const SUBMODULE = '1234567890'.repeat(4)

function upstream() {
  const origin = temporary(nativeRepository({ 'a.txt': numbered(20), 'old/gone.txt': 'gone\n' }))
  origin.write({ 'a.txt': numbered(20, { 1: 'one' }) })
  const env = {
    GIT_AUTHOR_DATE: '2031-01-01T10:00:00+05:30',
    GIT_COMMITTER_DATE: `${Math.floor(Date.now() / 1000)} -0800`,
  }
  origin.bytes(['commit', '-am', 'Second, from two time zones'], { env })
  origin.write({
    'run.sh': { executable: 'echo\n' },
    link: { link: 'a.txt' },
    'dir/é.bin': Buffer.from([0, 255, 13, 10]),
    'big.mp4': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`,
  })
  origin.git('add', '.')
  origin.git('update-index', '--add', '--cacheinfo', `160000,${SUBMODULE},vendor/lib`)
  origin.git('commit', '-m', 'Third')
  origin.git('checkout', '.')
  return origin
}

async function served(serve, origin, options) {
  const server = await serve(origin, options)
  onTestFinished(server.close)
  return server
}

const source = (url, via, token, history = 'latest') => ({
  kind: 'clone',
  url,
  access: { route: { via }, token },
  history,
})

describe.each([
  ['smart HTTP', serveRepository, 'direct'],
  ["GitHub's API", serveGitHub, 'github'],
])('over %s', (_, serve, via) => {
  async function cloned(history) {
    const origin = upstream()
    const server = await served(serve, origin, { token: TOKEN })
    return { origin, server, latch: await openProject(source(server.url, via, TOKEN, history)) }
  }

  test('a clone is shallow, names what it cannot bring, and deepens on demand', async () => {
    const { origin, latch } = await cloned()
    expect(await latch.git('status -sb')).toBe('## main...origin/main')
    expect(latch.leftOut.map(({ path }) => path)).toEqual(['big.mp4', 'vendor/lib'])
    expect(await latch.git('log --format=%H')).toBe(origin.git('log', '-1', '--format=%H'))
    expect((await latch.attempt('show HEAD~1')).stderr).toMatch(/shallow/)
    await latch.exported()
    await latch.git('fetch --deepen=1')
    expect(await latch.git('log --format=%H')).toBe(origin.git('log', '-2', '--format=%H'))
    await latch.git('fetch --unshallow')
    expect(await latch.git('log -p')).toBe(origin.git('log', '-p'))
    expect(readFileSync(join((await latch.exported()).path, '.git/config'), 'utf8')).not.toContain(TOKEN)
  })

  test('a whole clone has all of the history', async () => {
    const { origin, latch } = await cloned('all')
    expect((await latch.exported()).git('rev-list', 'HEAD')).toBe(origin.git('rev-list', 'HEAD'))
  })

  test('a pushed branch keeps binaries, modes, links and submodules', async () => {
    const { origin, latch } = await cloned()
    await latch.git('switch -c fix/one origin/main')
    await latch.write({
      'dir/new.bin': Buffer.from([0, 200]),
      'old/gone.txt': null,
      'latin.txt': Buffer.from([233]),
      'bom.txt': '\uFEFFa\r\n',
      empty: '',
    })
    await latch.git('add -A')
    await latch.git('commit -m One')
    await latch.write({ 'run.sh': 'echo two\n' })
    await latch.git('commit -am Two')
    const { pullRequest } = await latch.attempt('push')

    origin.git('fsck', '--strict')
    expect(origin.git('rev-parse', 'fix/one')).toBe(await latch.git('rev-parse HEAD'))
    expect(origin.git('log', '-1', '--format=%s', 'main')).toBe('Third')
    expect(
      origin.git('ls-tree', '-r', '--format=%(objectmode) %(path)', 'fix/one', 'link', 'run.sh', 'vendor'),
    ).toBe('120000 link\n100755 run.sh\n160000 vendor/lib')
    expect(pullRequest?.replace(/.*\/team/, '')).toBe(
      via === 'github' ? '/project/compare/fix/one?expand=1' : undefined,
    )
    expect((await latch.attempt('push')).stderr).toBe('Everything up-to-date\n')
  })

  test('a push never forces: it is rejected until a pull has merged', async () => {
    const { origin, latch } = await cloned()
    const theirs = origin.commit('Theirs', { 'a.txt': numbered(20, { 1: 'one', 20: 'theirs' }) })
    await latch.write({ 'a.txt': numbered(20, { 1: 'ours' }) })
    await latch.git('commit -am Ours')
    expect((await latch.attempt('push')).stderr).toMatch(/non-fast-forward/)
    for (const line of ['push -f', 'push --force-with-lease', 'push origin +main', 'push origin :main']) {
      expect((await latch.attempt(line)).stderr).toMatch(/never forces/)
    }
    expect(origin.git('rev-parse', 'main')).toBe(theirs)

    await latch.git('fetch')
    expect(await latch.git('status -sb')).toBe('## main...origin/main [ahead 1, behind 1]')
    await latch.git('pull')
    await latch.git('push')
    expect(`${origin.git('show', 'main:a.txt')}\n`).toBe(numbered(20, { 1: 'ours', 20: 'theirs' }))
    await latch.exported()
  })

  test('a new branch is pushed from a shallow clone that the remote has moved on from', async () => {
    const { origin, latch } = await cloned()
    origin.commit('Theirs')
    for (const line of ['switch -c topic', 'commit --allow-empty -m Mine', 'push']) await latch.git(line)
    origin.git('fsck', '--strict')
    expect(origin.git('log', '-2', '--format=%s', 'topic')).toBe('Mine\nThird')
  })

  test("another of the remote's branches can be fetched and switched to", async () => {
    const { origin, latch } = await cloned()
    origin.git('switch', '-c', 'topic')
    origin.commit('Topic', { 'dir/topic.txt': 'topic\n' })
    await latch.git('fetch origin topic')
    await latch.git('checkout topic')
    expect([await latch.git('status -sb'), await latch.read('dir/topic.txt')]).toEqual([
      '## topic...origin/topic',
      'topic\n',
    ])
    expect((await latch.attempt('fetch origin missing')).stderr).toMatch(/no branch named missing/)
  })

  test('a clone that fails says why, never shows the token, and leaves no project', async () => {
    const server = await served(serve, upstream(), { token: TOKEN })
    const { db, workspace } = await newWorkspace()
    const failure = (...given) =>
      workspace.create('test', source(...given), () => {}, NEVER).catch(({ message }) => message)
    expect(await failure(server.url, via)).toMatch(/a token/)
    expect(await failure(server.url, via, 'wrong-token')).toMatch(
      /^(?!.*wrong-token).*(refused the token|no repository)/,
    )
    expect(await failure(`${server.origin}/no/such`, via, TOKEN)).toMatch(/no repository at/)
    expect(await failure(server.url.replace('//', `//me:${TOKEN}@`), via)).toMatch(
      /^Leave the user name and token out/,
    )
    expect(await failure('not an address', via)).toMatch(/not a repository address/)
    expect([await db.count('projects'), await db.count('packs')]).toEqual([0, 0])
  })
})

test('a public repository is fetched without the token', async () => {
  const server = await served(serveRepository, upstream())
  await openProject(source(server.url, 'direct', TOKEN))
  expect(server.requests.map(({ password }) => password)).toEqual([undefined, undefined])
})

test('a token is not sent over plain HTTP to another machine', async () => {
  const proxy = await served(serveRepository, upstream())
  const access = { route: { via: 'proxy', proxy: proxy.origin }, token: TOKEN }
  await expect(openProject({ ...source('http://git.invalid/a.git'), access })).rejects.toThrow(
    'never sent over plain HTTP',
  )
  expect(proxy.requests).toEqual([])
})

test('a clone of thousands of files obeys attributes that sort after them', async () => {
  const files = Array.from({ length: 2500 }, (_, n) => [`src/+${n}.txt`, `${n}\n`])
  const origin = temporary(
    nativeRepository({ ...Object.fromEntries(files), 'src/.gitattributes': '*.txt eol=crlf\n' }),
  )
  const latch = await openProject(source((await served(serveRepository, origin)).url, 'direct'))
  expect(await latch.git('status -s')).toBe('')
  expect([await latch.read('src/+0.txt'), await latch.read('src/+999.txt')]).toEqual(['0\r\n', '999\r\n'])
})

test('a project is published to an empty repository, with a tag', async () => {
  const origin = temporary(nativeRepository())
  const server = await served(serveRepository, origin)
  expect(await (await openProject(source(server.url, 'direct'))).git('status -sb')).toMatch(
    /^## No commits yet on main/,
  )
  const latch = await importFolder(temporary(nativeFolder({ 'a.txt': 'a\n', 'b/c.txt': 'c\n' })), {
    route: { via: 'direct' },
  })
  for (const line of [
    `remote add origin ${server.url}`,
    'push -u origin main',
    'tag -am One v1',
    'push origin v1',
  ])
    await latch.git(line)
  expect(origin.git('show', 'v1:b/c.txt')).toBe('c')
})

/** A native clone of a served repository, with these settings, imported. */
async function importedClone(settings) {
  const origin = temporary(nativeRepository({ 'a.txt': 'a\n' }))
  const server = await served(serveRepository, origin)
  const local = temporary(nativeFolder())
  local.git('clone', '-q', '--template=', origin.path, '.')
  local.commit('Mine', { 'mine.txt': 'mine\n' })
  for (const pair of Object.entries({ 'remote.origin.url': server.url, ...settings }))
    local.git('config', ...pair)
  return { origin, latch: await importFolder(local, { route: { via: 'direct' } }) }
}

test.each([
  ['pull.rebase', 'true', /set to rebase.*cannot rebase/, '--no-rebase'],
  ['pull.ff', 'only', /only by fast-forward/, '--ff'],
])('with %s set, a pull makes no merge commit unless it is told to', async (key, value, refusal, option) => {
  const { origin, latch } = await importedClone({ [key]: value })
  origin.commit('Theirs')
  expect((await latch.attempt('pull')).stderr).toMatch(refusal)
  expect(await latch.git('status -sb')).toBe('## main...origin/main [ahead 1, behind 1]')
  await latch.git(`pull ${option}`)
  expect(await latch.git('status -sb')).toBe('## main...origin/main [ahead 2]')
})

test.each(['remote.origin.pushurl', 'remote.pushDefault', 'branch.main.pushRemote'])(
  'a push goes where %s says',
  async (key) => {
    const fork = temporary(nativeRepository())
    const { url } = await served(serveRepository, fork)
    const { origin, latch } = await importedClone({
      'remote.fork.url': url,
      'remote.fork.fetch': '+refs/heads/*:refs/remotes/fork/*',
      [key]: key.endsWith('url') ? url : 'fork',
    })
    await latch.git('push')
    expect([origin, fork].map((it) => it.git('log', '-1', '--format=%s'))).toEqual(['First', 'Mine'])
  },
)

test('a push makes the ref that it names, or none', async () => {
  const { origin, latch } = await importedClone({})
  for (const line of ['branch v1', 'tag v1', 'push origin refs/tags/v1']) await latch.git(line)
  for (const refspec of ['main:refs/tags/v2', 'HEAD:refs/for/main'])
    expect((await latch.attempt(`push origin ${refspec}`)).stderr).toMatch(/a branch to a branch/)
  expect(origin.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/tags/v1')
})

test('a remote whose default branch is missing says so', async () => {
  const { origin, latch } = await importedClone({})
  origin.git('symbolic-ref', 'HEAD', 'refs/heads/master')
  for (const line of ['fetch', 'pull'])
    expect((await latch.attempt(line)).stderr).toMatch(/default branch of .* does not exist/)
})

test('files can be saved while a fetch waits, and cancelling it changes nothing', async () => {
  const origin = upstream()
  let onRequest = () => false
  const server = await served(serveRepository, origin, { onRequest: () => onRequest() })
  const latch = await openProject(source(server.url, 'direct'))
  origin.commit('Later')
  const controller = new AbortController()
  const asked = new Promise((done) => (onRequest = () => (done(), true)))
  const fetching = latch.api.git.command({ args: ['pull'] }, controller.signal)
  await asked
  await latch.write({ 'a.txt': 'saved\n' })
  controller.abort()
  await expect(fetching).rejects.toBeDefined()
  expect(await latch.git('status -sb')).toBe('## main...origin/main\n M a.txt')
})

test('a download over the limit is cut off, with what to do instead', async () => {
  const megabyte = Buffer.alloc(2 ** 20)
  const onRequest = ({ method }, response) =>
    method === 'POST' && Readable.from(Array.from({ length: 101 }, () => megabyte)).pipe(response)
  const server = await served(serveRepository, upstream(), { onRequest })
  await expect(openProject(source(server.url, 'direct'))).rejects.toThrow(
    /more than 100 MB.*Open folder, which takes up to 1 GB/,
  )
})

test('a tree that would write into .git is not checked out', async () => {
  const origin = temporary(nativeRepository({ config: 'x' }))
  const inner = origin.git('rev-parse', 'HEAD^{tree}')
  const tree = String(origin.bytes(['mktree'], { input: `040000 tree ${inner}\t.GIT\n` })).trim()
  origin.git('update-ref', 'HEAD', origin.git('commit-tree', tree, '-m', 'Unsafe'))
  const server = await served(serveRepository, origin)
  await expect(openProject(source(server.url, 'direct'))).rejects.toThrow('unsafe path ".GIT/config"')
})

test('a signed commit is copied exactly through the API, and a commit that GitHub respells is adopted', async () => {
  const origin = upstream()
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n abc\n -----END PGP SIGNATURE-----\n \n\n'
  const input = String(origin.bytes(['cat-file', 'commit', 'HEAD'])).replace('\n\n', signature)
  const signed = String(origin.bytes(['hash-object', '-wt', 'commit', '--stdin'], { input })).trim()
  origin.git('update-ref', 'HEAD', signed)
  const server = await served(serveGitHub, origin, { trimsMessages: true })
  const latch = await openProject(source(server.url, 'github'))
  expect(await latch.git('rev-parse HEAD')).toBe(signed)

  await latch.git('commit --allow-empty -m Mine')
  await latch.git('push')
  expect(await latch.git('rev-parse HEAD')).toBe(origin.git('rev-parse', 'main'))
  expect(await latch.git('status -sb')).toBe('## main...origin/main')
})
