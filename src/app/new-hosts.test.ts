import { expect, test } from 'vitest'
import { judge } from '../runtime/shell/judge'
import { agentOn, call } from './agent.fixture'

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
