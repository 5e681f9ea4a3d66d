import { expect, test } from 'vitest'
import { newEntry } from '../chat/entry'
import { Mirror } from '../protocol/files'
import { put, storedProject } from '../workspace/workspace.fixture'
import { projectAttachments } from './attachments'

test('a rules file that is deleted is withdrawn once, and holds again when it is back', async () => {
  const { user } = await storedProject({
    'AGENTS.md': 'Use tabs.',
    'lib/CLAUDE.md': 'Be brief.',
    'lib/a': '',
  })
  const log = []
  async function rulesSentWith(text) {
    const context = await projectAttachments({ text }, log, await new Mirror().sync(user.files), user.files)
    log.push(newEntry({ type: 'user', text, context }))
    return context.filter(({ kind }) => kind === 'rules').map((it) => `${it.label}: ${it.text}`)
  }

  expect(await rulesSentWith('@lib/a')).toEqual(['AGENTS.md: Use tabs.', 'lib/CLAUDE.md: Be brief.'])
  await put(user, 'lib/CLAUDE.md', null)
  expect(await rulesSentWith('Go.')).toEqual([expect.stringMatching(/^lib\/CLAUDE.md: .*no longer appl/)])
  expect(await rulesSentWith('Go.')).toEqual([])
  await put(user, 'lib/CLAUDE.md', 'Be brief.')
  expect(await rulesSentWith('@lib/a')).toEqual(['lib/CLAUDE.md: Be brief.'])
})
