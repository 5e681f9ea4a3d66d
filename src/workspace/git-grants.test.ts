import { expect, test } from 'vitest'
import { nativeRepository } from '../../e2e/support/git'
import { gitEffects } from '../protocol/git-command-line'
import { importFolder, NEVER, temporary, words } from './git.fixture'

async function withSecrets() {
  const native = temporary(
    nativeRepository({ 'a.txt': 'a\n', '.env': 'hunter1\n', '.aws/credentials': 'hunter1\n' }),
  )
  native.git('branch', 'old')
  native.commit('Second', { '.env': 'hunter2\n', 'a.txt': 'b\n' })
  const user = await importFolder(native)
  await user.write({ '.env': 'hunter3\n' })
  await user.git('add .env')
  await user.write({ '.env': 'hunter4\n', 'keys/new.pem': 'hunter5\n', 'a.txt': 'c\n' })
  return { native, user, agent: await user.as({ turn: 'turn' }) }
}

const approving = (line) => ({ approved: gitEffects(words(line)).flatMap(({ what }) => what ?? []) })

test('nothing that git shows the agent names a secret file or holds its content', async () => {
  const { native, user, agent } = await withSecrets()
  const [blob, folder] = [native.git('rev-parse', 'HEAD:.env'), native.git('rev-parse', 'HEAD:.aws')]
  const listings = `status | status -s --ignored | diff | diff --cached | diff --include-untracked HEAD | diff old HEAD --stat | log -p | show | ls-files -s | ls-files -o | ls-tree -r HEAD | cat-file -p HEAD^{tree} | show HEAD:.aws | clean -nd | grep hunter | grep hunter HEAD | grep --untracked hunter`
  for (const line of listings.split(' | ')) {
    expect(JSON.stringify(await agent.attempt(line)), line).not.toMatch(/hunter|\.env|credentials|\.pem/)
  }
  const byName = `show HEAD:.env | show :.env | cat-file -p ${blob} | cat-file -p ${blob.slice(0, 8)} | show ${blob} | show ${folder}:credentials | blame .env | commit -aF .env | mv .env shown.txt`
  for (const line of byName.split(' | ')) {
    const output = await agent.attempt(line)
    expect([output.exitCode, JSON.stringify(output).includes('hunter')], line).toEqual([128, false])
  }
  expect(await agent.api.git.versions('.env', 'unstaged')).toEqual({ kind: 'note', note: 'An empty file.' })
  expect(await user.git('show HEAD:.env')).toBe('hunter2')
})

test('the agent neither stages, commits, stashes, deletes nor overwrites a secret file', async () => {
  const { user, agent } = await withSecrets()
  for (const line of [
    'stash -u',
    'stash pop',
    'add -A',
    'commit -am Work',
    'clean -fd',
    'restore .',
    'reset --hard',
    'checkout old -- .',
    'rm -rf .',
    'reset --hard',
  ]) {
    await agent.git(line, approving(line))
  }
  expect((await agent.attempt('switch old')).stderr).toMatch(/would change a secret file/)
  expect(await user.git('status --short')).toBe('MM .env\n?? keys/')
  expect([await user.git('show HEAD:.env'), await user.git('show :.env'), await user.read('.env')]).toEqual([
    'hunter2',
    'hunter3',
    'hunter4\n',
  ])
})

test.each([
  'push',
  'branch -D old',
  'branch --delete old',
  '-C . reset --hard',
  'stash drop',
  'stash clear',
  'remote add origin https://example.com/a.git',
])('a turn runs git %s only with approval', async (line) => {
  const { agent } = await withSecrets()
  expect((await agent.attempt(line, { approved: ['something else'] })).stderr).toMatch(
    /the user must approve/,
  )
  expect((await agent.attempt(line, approving(line))).stderr).not.toMatch(/approve/)
})

test("a read-only grant, a throw-away copy and a plan's branch can read and cannot write", async () => {
  const { user } = await withSecrets()
  const refusals = [
    { rights: { access: 'read' }, refusal: /read-only/ },
    { rights: { access: 'scratch' }, refusal: /cannot change the repository/ },
    { copy: await user.newBranch(), refusal: /plan's branch/ },
  ]
  for (const { refusal, ...spec } of refusals) {
    const limited = await user.as({ turn: 'turn', ...spec })
    expect(await limited.git('log -1 --format=%s')).toBe('Second')
    expect(await limited.git('diff HEAD --name-only')).toBe('a.txt')
    for (const line of ['commit -am X', 'restore .', 'tag v1', 'push']) {
      expect((await limited.attempt(line, approving(line))).stderr, line).toMatch(refusal)
    }
  }
})

test('a turn cannot replace the settings that hold the tokens', async () => {
  const { agent } = await withSecrets()
  await expect(
    agent.api.lendGitSettings(
      () => {},
      () => {},
      NEVER,
    ),
  ).rejects.toThrow("user's own grant")
})
