import { expect, test } from 'vitest'
import { planAgreements } from '../chat/plan'
import { decide } from './decide'
import { permissionsSchema } from './permissions'

const write = (path = 'src/a.ts', action = 'change', changedLines = 10) => ({
  kind: 'write',
  path,
  action,
  changedLines,
})
const run = { kind: 'run', command: 'npm test' }
const push = { kind: 'irreversible', what: 'push' }
const newHost = { kind: 'first-use', key: 'host:example.com', what: 'contact example.com' }
const mcpRead = { kind: 'mcp-read', name: 'docs/search', trusted: false }

function verdict(modes, effects, { agreed = [], override, ...permissions } = {}) {
  const all = [modes].flat()
  const settings = { permissions: permissionsSchema.parse(permissions), overrides: { [all[0]]: override } }
  return decide(all, settings, { tool: 'tool', needs: effects[0].kind, effects, agreed: new Set(agreed) })
    .verdict
}

test.each([
  // Ask, Plan, Prepare, Build, Agent, Assess.
  ['a read', [{ kind: 'read' }], 'allow allow allow allow allow allow'],
  ['a change to source', [write()], 'deny deny deny ask allow deny'],
  ['a new file', [write('src/b.ts', 'create')], 'deny deny ask ask allow deny'],
  ['a change to a manifest', [write('package.json')], 'deny deny ask ask allow deny'],
  ['a read-only command', [{ kind: 'inspect', command: 'ls' }], 'allow deny allow allow allow allow'],
  ['any other command', [run], 'deny deny ask ask allow allow'],
  ['running output', [{ kind: 'observe' }], 'allow deny allow allow allow allow'],
  ['a push', [{ kind: 'git', command: 'git push' }, push], 'deny deny deny ask ask deny'],
  ['a new host', [{ kind: 'web' }, newHost], 'ask ask ask ask ask ask'],
  ['an MCP read tool', [mcpRead], 'deny ask ask allow allow ask'],
  ['any other MCP tool', [{ kind: 'mcp-write' }], 'deny deny deny ask ask deny'],
  ['a subagent', [{ kind: 'delegate' }], 'deny deny deny allow allow deny'],
  ['an undeclared effect', [{ kind: 'unknown' }], 'deny deny deny ask allow deny'],
  ['an effect that does not exist', [{ kind: 'teleport' }], 'deny deny deny deny deny deny'],
])('each mode answers %s as the table says', (_, effects, expected) => {
  const modes = ['ask', 'plan', 'prepare', 'build', 'agent', 'assess']
  expect(modes.map((mode) => verdict(mode, effects)).join(' ')).toBe(expected)
})

test.each([
  ['auto-approve skips an approval', 'build', [write()], { autoApprove: true }, 'allow'],
  ['auto-approve never widens a mode', 'plan', [write()], { autoApprove: true }, 'deny'],
  ['auto-approve still asks before a push', 'agent', [run, push], { autoApprove: true }, 'ask'],
  ['a tool switch never widens a mode', 'ask', [write()], { override: { tools: { tool: 'allow' } } }, 'deny'],
  ['a tool switch can deny', 'agent', [run], { override: { tools: { tool: 'deny' } } }, 'deny'],
  ['the restricted profile asks in Agent', 'agent', [write()], { profile: 'restricted' }, 'ask'],
  ['the trusted profile runs commands', 'build', [run], { profile: 'trusted' }, 'allow'],
  ['the trusted profile still asks before edits', 'build', [write()], { profile: 'trusted' }, 'ask'],
  ['edits can be switched off', 'agent', [write()], { allowEdits: false }, 'deny'],
  ['commands can be switched off', 'agent', [run], { allowTerminal: false }, 'deny'],
  ['a plan approves its paths', 'build', [write()], { agreed: ['write:src/a.ts'] }, 'allow'],
  ['a plan approves no other path', 'build', [write(), write('b')], { agreed: ['write:src/a.ts'] }, 'ask'],
  ['a plan approves its exact commands', 'build', [run], { agreed: ['run:npm test'] }, 'allow'],
  ['a plan never approves a push', 'build', [run, push], { agreed: ['run:npm test'] }, 'ask'],
  [
    'always-review outranks a plan',
    'build',
    [write()],
    { agreed: ['write:src/a.ts'], alwaysReviewDiffs: true },
    'ask',
  ],
  ['always-review asks before a command that may write', 'agent', [run], { alwaysReviewDiffs: true }, 'ask'],
  [
    'even one that was allowed for the chat',
    'build',
    [run],
    { agreed: ['run:npm test'], alwaysReviewDiffs: true },
    'ask',
  ],
  [
    "but not before a plan's check",
    'build',
    [run],
    { agreed: planAgreements({ steps: [], checks: ['npm test'] }), alwaysReviewDiffs: true },
    'allow',
  ],
  ['nor on a throw-away copy', 'assess', [run], { alwaysReviewDiffs: true }, 'allow'],
  [
    'a small edit passes a threshold',
    'build',
    [write()],
    { override: { acceptEditsUnderLines: 11 } },
    'allow',
  ],
  ['a larger one does not', 'build', [write()], { override: { acceptEditsUnderLines: 10 } }, 'ask'],
  [
    'too many deletions are denied',
    'agent',
    [write('a', 'delete')],
    { override: { denyDeletionsOver: 0 } },
    'deny',
  ],
  [
    'an agreed host is not asked about again',
    'ask',
    [{ kind: 'web' }, newHost],
    { agreed: [newHost.key] },
    'allow',
  ],
  ['after a switch both modes must allow', ['agent', 'ask'], [write()], {}, 'deny'],
  ['a switch grants nothing new', ['ask', 'agent'], [write()], {}, 'deny'],
  ['after a switch the mode that asks wins', ['agent', 'build'], [write()], {}, 'ask'],
])('%s', (_, modes, effects, settings, expected) => expect(verdict(modes, effects, settings)).toBe(expected))
