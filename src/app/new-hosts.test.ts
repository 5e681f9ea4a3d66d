import { expect, test } from 'vitest'
import { judge } from '../runtime/shell/judge'
import { agentOn, call } from './agent.fixture'
import { shellOn } from './shell.fixture'

test.each(['git fetch', 'git pull origin main'])(
  "%s asks about the remote's host, even in Agent with auto-approve",
  async (command) => {
    const agent = await agentOn({ a: 'a' })
    const args = ['remote', 'add', 'origin', 'http://127.0.0.1/a.git']
    await agent.user.git.command({ args }, new AbortController().signal)
    const { statuses } = await agent.turn('agent', [call('shell', { command })], {
      services: { shell: { judge } },
      permissions: { autoApprove: true },
      approve: () => ({ allow: false }),
    })
    expect(statuses).toEqual(['denied'])
    expect(agent.approvals).toMatchObject([{ keys: ['host:127.0.0.1'], lasts: 'project' }])
  },
)

test.each([
  ['npm install left-pad', 'embedded', ['host:registry.test']],
  ['cd web && timeout 60 npm ci', 'embedded', ['host:registry.test']],
  ['npm ci --offline; npm ls; npm test', 'embedded', []],
  ['npm install', 'webcontainer', ['webcontainer']],
])('%s in the %s engine asks about %j', async (command, engine, keys) => {
  const agent = await agentOn({ a: 'a' })
  await agent.turn('agent', [call('shell', { command })], {
    services: { shell: { judge, engine: () => engine, registryHost: () => 'registry.test' } },
    approve: () => ({ allow: false }),
  })
  expect(agent.approvals.flatMap((asked) => asked.keys)).toEqual(keys)
})

test.each([`sh -c 'git fetch'`, 'verb=pull; git $verb', 'npm run setup'])(
  '%s hides a new host from the parse, and is refused',
  async (command) => {
    const files = { 'package.json': '{ "scripts": { "setup": "npm install" } }' }
    const { user, run, programs } = await shellOn(files, { agreed: [] })
    const args = ['remote', 'add', 'origin', 'http://git.test/a.git']
    await user.git.command({ args }, new AbortController().signal)
    const { output, exitCode } = await run(command)
    expect(output).toMatch(/This would contact (git|registry)\.test, which the user must approve/)
    expect([exitCode, programs]).toEqual([1, []])
  },
)

test('a script reaches a host that the user has agreed to', async () => {
  const { run, programs } = await shellOn({}, { agreed: ['host:registry.test'] })
  await run(`sh -c 'npm install'`)
  expect(programs).toMatchObject([{ argv: ['npm', 'install'] }])
})
