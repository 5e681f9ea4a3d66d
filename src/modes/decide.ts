import type { Effect, EffectKind } from './effect'
import type { ModeOverride, ModeSettings, Permissions } from './permissions'
import { isReadOnly, MODES, type ModeName } from './table'

export interface Call {
  tool: string
  /** The least that the tool needs from a mode, whatever its arguments. */
  needs: EffectKind
  effects: readonly Effect[]
  /** Keys that the user has agreed to: for the project, the chat or the turn, or by building a plan. */
  agreed: ReadonlySet<string>
  /** The paths that this turn has created. They are not existing source. */
  created?: ReadonlySet<string>
}

export interface Question {
  verdict: 'ask'
  reasons: string[]
  /** Agreeing to these answers the same question from then on. */
  keys: string[]
  /** How long an answer may last. */
  lasts: 'once' | 'chat' | 'project'
}

export type Decision = { verdict: 'allow' } | Question | { verdict: 'deny'; reason: string }

export const agreementKeys = {
  everyEdit: 'write',
  path: (path: string) => `write:${path}`,
  command: (command: string) => `run:${command.trim()}`,
  /** One of a plan's checks, which the user has read in full. */
  check: (command: string) => `check:${command.trim()}`,
}

const CANNOT: Record<EffectKind, string> = {
  read: 'read the project',
  observe: 'read the output of running commands',
  inspect: 'run commands',
  run: 'run code or commands that may write',
  write: 'change files',
  git: 'change the repository',
  web: 'reach the web',
  'mcp-read': 'use MCP tools',
  'mcp-write': 'use MCP tools that may write',
  delegate: 'start subagents',
  remember: 'change memory',
  checklist: 'keep a checklist',
  automate: 'propose automations',
  plan: 'propose a plan card',
  report: 'file a findings card',
  irreversible: 'do what undo cannot take back',
  'first-use': 'reach anything new',
  unknown: 'use a tool that is not known only to read',
}

/** Every mode in `modes` must agree: there are several after a switch in mid-turn. The strictest wins. */
export function decide(modes: readonly ModeName[], settings: ModeSettings, call: Call): Decision {
  for (const mode of modes) {
    const reason = refusal(mode, settings, call)
    if (reason) return { verdict: 'deny', reason }
  }
  const questions = modes.flatMap((mode) => questionsFor(mode, settings, call))
  if (questions.length === 0) return { verdict: 'allow' }
  const lasts = (['once', 'project'] as const).find((span) => questions.some((asked) => asked.lasts === span))
  return {
    verdict: 'ask',
    reasons: [...new Set(questions.flatMap(({ reason }) => reason ?? []))],
    // A project-long answer is about the new host or server, not about the command that reaches it.
    keys: [...new Set(questions.flatMap((asked) => (asked.lasts === (lasts ?? 'chat') && asked.key) || []))],
    lasts: lasts ?? 'chat',
  }
}

/** The first wall: whether the model is told of a tool at all. */
export const isOffered = (
  modes: readonly ModeName[],
  settings: ModeSettings,
  tool: Pick<Call, 'tool' | 'needs'>,
): boolean => modes.every((mode) => !refusal(mode, settings, { ...tool, effects: [] }))

function refusal(
  name: ModeName,
  { permissions, overrides }: ModeSettings,
  { tool, needs, effects, created }: Omit<Call, 'agreed'>,
): string | undefined {
  const { label, allows, rights } = MODES[name]
  const kinds = [needs, ...effects.map((effect) => effect.kind)]
  const forbidden = kinds.find((kind) => !allows.includes(kind))
  if (forbidden) return `${label} mode cannot ${CANNOT[forbidden] ?? CANNOT.unknown}.`

  const writes = effects.filter((effect) => effect.kind === 'write')
  const changeOnly = rights.access === 'write' ? rights.changeOnly : undefined
  const source = writes.find(
    ({ action, path }) => action !== 'create' && !created?.has(path) && changeOnly?.test(path) === false,
  )
  if (source) return `${label} mode leaves existing source as it is, and so cannot change ${source.path}.`

  const override = overrides[name]
  if (override?.tools?.[tool] === 'deny') return `The user has switched ${tool} off in ${label} mode.`
  if (!permissions.allowEdits && kinds.some((kind) => kind === 'write' || kind === 'git')) {
    return 'The user has switched edits off in Settings.'
  }
  if (!permissions.allowTerminal && kinds.some((kind) => kind === 'run' || kind === 'inspect')) {
    return 'The user has switched commands off in Settings.'
  }
  // The grant keeps the turn's count. This spares the user a question about a call that is over the limit alone.
  const deleted = writes.filter(({ action, path }) => action === 'delete' && !created?.has(path))
  // A move is a deletion and a creation.
  const deletions = deleted.length - writes.filter(({ action }) => action === 'create').length
  if (deletions > (override?.denyDeletionsOver ?? Infinity)) {
    return `This would delete ${deletions} files; the user allows at most ${override?.denyDeletionsOver}.`
  }
  return undefined
}

interface Asked {
  lasts: Question['lasts']
  key?: string
  reason?: string
}

function questionsFor(mode: ModeName, settings: ModeSettings, call: Call): Asked[] {
  const { permissions } = settings
  const override = settings.overrides[mode] ?? {}
  const unskippable = call.effects.flatMap((effect) => safeguard(mode, effect, call.agreed))
  if (permissions.autoApprove) return unskippable

  const alwaysAsks =
    permissions.askBeforeEveryTool ||
    override.tools?.[call.tool] === 'ask' ||
    (permissions.alwaysReviewDiffs && call.effects.some((effect) => needsReview(mode, effect, call.agreed)))
  const standing: Asked[] = alwaysAsks ? [{ lasts: 'once' }] : []
  return [...unskippable, ...standing, ...routineQuestions(mode, permissions, override, call)]
}

/** A command has no diff to show beforehand, so the command itself is what the user reviews. */
function needsReview(mode: ModeName, effect: Effect, agreed: Call['agreed']): boolean {
  if (effect.kind !== 'run') return effect.kind === 'write'
  return !isReadOnly(mode) && !agreed.has(agreementKeys.check(effect.command))
}

/** The questions that neither auto-approve, a tool switch nor a plan can skip. */
function safeguard(mode: ModeName, effect: Effect, agreed: Call['agreed']): Asked[] {
  const firstUse = (key: string, what: string): Asked[] =>
    agreed.has(key) ? [] : [{ lasts: 'project', key, reason: `This will ${what}.` }]
  switch (effect.kind) {
    case 'irreversible':
      return [{ lasts: 'once', reason: `This will ${effect.what}. Undo cannot take that back.` }]
    case 'mcp-write':
      return [{ lasts: 'once', reason: 'This MCP tool may change things that undo cannot take back.' }]
    case 'first-use':
      return firstUse(effect.key, effect.what)
    case 'mcp-read':
      if (effect.trusted || MODES[mode].allows.includes('mcp-write')) return []
      return firstUse(`mcp:${effect.name}`, `call ${effect.name}, which by its name only reads`)
    default:
      return []
  }
}

function routineQuestions(
  mode: ModeName,
  { profile }: Permissions,
  override: ModeOverride,
  call: Call,
): Asked[] {
  if (override.tools?.[call.tool] === 'allow' && profile !== 'restricted') return []
  const asksBefore: readonly EffectKind[] = {
    restricted: ['write', 'run', 'inspect', 'git', 'web', 'mcp-read', 'remember', 'unknown'] as const,
    standard: MODES[mode].asksBefore,
    trusted: MODES[mode].asksBefore.filter((kind) => kind !== 'run'),
  }[profile]
  const changedLines = call.effects.reduce((sum, it) => sum + (it.kind === 'write' ? it.changedLines : 0), 0)
  const isSmallEdit = profile !== 'restricted' && changedLines < (override.acceptEditsUnderLines ?? 0)

  // A tool that names none of its effects is still asked about, by name.
  if (asksBefore.includes(call.needs) && !call.effects.some(({ kind }) => asksBefore.includes(kind))) {
    return call.agreed.has(toolKey(call.tool)) ? [] : [{ lasts: 'chat', key: toolKey(call.tool) }]
  }
  return call.effects.flatMap((effect): Asked[] => {
    if (!asksBefore.includes(effect.kind)) return []
    if (effect.kind === 'write') {
      if (call.agreed.has(agreementKeys.path(effect.path))) return []
      if (isSmallEdit && effect.action !== 'delete') return []
    }
    const key = keyOf(effect, call.tool)
    return call.agreed.has(key) ? [] : [{ lasts: 'chat', key }]
  })
}

function keyOf(effect: Effect, tool: string): string {
  if (effect.kind === 'write') return agreementKeys.everyEdit
  return 'command' in effect ? agreementKeys.command(effect.command) : toolKey(tool)
}

const toolKey = (tool: string): string => `tool:${tool}`
