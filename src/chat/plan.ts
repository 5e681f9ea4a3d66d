import { squash, type Change } from '../fs/change'
import { agreementKeys } from '../modes/decide'
import type { LogEntry, UserMessage } from './entry'

export interface Plan {
  title: string
  summary: string
  steps: { title: string; detail: string; files: string[] }[]
  risks: string[]
  /** Commands that check the result. */
  checks: string[]
}

export interface PlanState {
  /** The id of the entry that carries the card. */
  id: string
  /** As the user last edited it. */
  plan: Plan
  basis: Record<string, string | null>
  /** `closed`: dismissed, undone, or replaced by a later plan. */
  status: 'waiting' | 'building' | 'finished' | 'closed'
  /** Indexes of the steps that are done. */
  done: Set<number>
  /** What the turns that built it have changed. */
  changes: Change[]
  /** The turn that finished it. */
  finishedIn?: string
}

/** Every plan of a chat, oldest first. */
export function planStates(entries: readonly LogEntry[]): PlanState[] {
  const plans = new Map<string, PlanState>()
  let building: Build | undefined
  const closeAll = (status: PlanState['status']) => {
    for (const state of plans.values()) if (state.status === status) state.status = 'closed'
  }

  const lastRedo = new Map(entries.flatMap((entry, at) => (entry.type === 'redo' ? [[entry.turn, at]] : [])))

  for (const [at, entry] of entries.entries()) {
    if (entry.type === 'undo' && at < (lastRedo.get(entry.turn) ?? -1)) continue
    if (entry.type === 'result' && entry.card?.kind === 'plan') {
      closeAll('waiting')
      plans.set(entry.id, proposed(entry.id, entry.card.plan, entry.card.basis))
    } else if (entry.type === 'user' && entry.builds) {
      closeAll('building')
      const { planId, plan } = entry.builds
      // A plan that is built on a branch has its card in another chat.
      const state: PlanState = {
        ...proposed(planId, plan, plans.get(planId)?.basis ?? {}),
        status: 'building',
      }
      plans.set(planId, state)
      building = new Build(state)
    } else if (entry.type === 'plan-edited' || entry.type === 'plan-closed') {
      const state = plans.get(entry.planId)
      if (state && entry.type === 'plan-edited') state.plan = entry.plan
      else if (state) state.status = 'closed'
    } else {
      building?.follow(entry)
    }
  }
  return [...plans.values()]
}

const proposed = (id: string, plan: Plan, basis: PlanState['basis']): PlanState => ({
  id,
  plan,
  basis,
  status: 'waiting',
  done: new Set(),
  changes: [],
  finishedIn: undefined,
})

/** Follows a plan from the click on Build this plan. */
class Build {
  private readonly state: PlanState
  /** What each of its turns changed, unless it was undone. */
  private readonly receipts = new Map<string, Change[]>()
  /** For each step, its files that have not been changed yet. */
  private readonly untouched: Set<string>[]

  constructor(state: PlanState) {
    this.state = state
    this.untouched = state.plan.steps.map((step) => new Set(step.files))
  }

  follow(entry: LogEntry): void {
    const { state } = this
    if (entry.type === 'undo' && state.status !== 'closed' && this.receipts.delete(entry.turn)) {
      this.sumReceipts()
      if (state.changes.length === 0) Object.assign(state, proposed(state.id, state.plan, state.basis))
    }
    if (state.status !== 'building') return
    if (entry.type === 'result') {
      for (const { path } of entry.changes ?? []) this.touch(path)
      if (entry.card?.kind === 'steps-done') for (const step of entry.card.steps) state.done.add(step - 1)
    } else if (entry.type === 'end') {
      this.receipts.set(entry.turn, entry.receipt)
      this.sumReceipts()
      if (entry.outcome.kind !== 'done' || !this.isComplete()) return
      state.status = 'finished'
      state.finishedIn = entry.turn
    }
  }

  private sumReceipts(): void {
    this.state.changes = squash([...this.receipts.values()].flat())
  }

  /** A change counts for the first open step that lists its file. */
  private touch(path: string): void {
    const index = this.untouched.findIndex((files, step) => !this.state.done.has(step) && files.delete(path))
    if (this.untouched[index]?.size === 0) this.state.done.add(index)
  }

  /** One edit may serve several steps, so it is enough that each listed file has changed. */
  private isComplete(): boolean {
    const { plan, done, changes } = this.state
    const changed = new Set(changes.map(({ path }) => path))
    const covered = plan.steps.map(
      (step, index) => done.has(index) || step.files.every((it) => changed.has(it)),
    )
    if (covered.includes(false)) return false
    plan.steps.forEach((step, index) => step.files.length > 0 && done.add(index))
    return true
  }
}

/** The plan that is being built: it stays in the model's context, and its approvals hold. */
export const livePlan = (entries: readonly LogEntry[]): PlanState | undefined =>
  planStates(entries).findLast((state) => state.status === 'building')

export const planFiles = (plan: Plan): string[] => [...new Set(plan.steps.flatMap((step) => step.files))]

/** What a click on Build this plan agrees to: these exact paths and commands. */
export const planAgreements = (plan: Plan): string[] => [
  ...planFiles(plan).map(agreementKeys.path),
  ...plan.checks.map(agreementKeys.command),
  ...plan.checks.map(agreementKeys.check),
]

/** The listed files that are no longer as they were when the plan was written. */
export const staleFiles = (state: PlanState, hashOf: (path: string) => string | undefined): string[] =>
  planFiles(state.plan).filter(
    (path) => Object.hasOwn(state.basis, path) && state.basis[path] !== (hashOf(path) ?? null),
  )

/** Planned against actual. */
export function comparePlan(state: PlanState): Record<'asPlanned' | 'untouched' | 'unplanned', string[]> {
  const planned = new Set(planFiles(state.plan))
  const changed = new Set(
    state.changes.flatMap((it) => ((it.after ?? it.before)?.mode === 'folder' ? [] : it.path)),
  )
  return {
    asPlanned: [...planned].filter((path) => changed.has(path)),
    untouched: [...planned].filter((path) => !changed.has(path)),
    unplanned: [...changed].filter((path) => !planned.has(path)),
  }
}

export const messageToBuild = ({ id, plan }: PlanState): Omit<UserMessage, 'type'> => ({
  mode: 'build',
  text: `Build this plan.\n\n${planToMarkdown(plan)}`,
  builds: { planId: id, plan },
})

export function planToMarkdown(plan: Plan, done: ReadonlySet<number> = new Set()): string {
  const code = (text: string) => `\`${text}\``
  const steps = plan.steps.map((step, index) =>
    [
      `${index + 1}. [${done.has(index) ? 'x' : ' '}] **${step.title}**`,
      step.detail,
      step.files.length > 0 ? `Files: ${step.files.map(code).join(', ')}` : '',
    ]
      .filter(Boolean)
      .join('\n')
      .replaceAll('\n', '\n   '),
  )
  const list = (heading: string, items: string[]) =>
    items.length > 0 ? [`## ${heading}`, items.map((item) => `- ${item}`).join('\n')] : []
  return [
    `# ${plan.title}`,
    plan.summary,
    '## Steps',
    steps.join('\n'),
    ...list('Risks', plan.risks),
    ...list('Checks', plan.checks.map(code)),
  ].join('\n\n')
}
