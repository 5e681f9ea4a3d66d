import type { ToolCall, ToolResult } from '../chat/entry'
import { decide, isOffered, type Decision } from '../modes/decide'
import type { Effect } from '../modes/effect'
import type { ModeName } from '../modes/table'
import type { Approval, ApprovalRequest, Policy } from '../protocol/agent'
import type { PreparedCall, Tool } from '../tools/tool'

export type Blocked = Pick<ToolResult, 'status' | 'text'>

/** What a turn and its subagents have in common. */
export class Consent {
  policy: Policy
  readonly agreed: Set<string>
  /** The files that this turn created, which are not "existing source". */
  readonly created = new Set<string>()
  readonly onPolicyChange = new Set<() => void>()
  readonly ask: (request: ApprovalRequest, signal: AbortSignal) => Promise<Approval>

  constructor(policy: Policy, agreed: Iterable<string>, ask: Consent['ask']) {
    this.policy = policy
    this.agreed = new Set(agreed)
    this.ask = ask
  }

  setPolicy(policy: Policy): void {
    this.policy = policy
    for (const listener of this.onPolicyChange) listener()
  }
}

/** The first two walls: which tools the model is told of, and which calls run. */
export class Gate {
  readonly consent: Consent
  /** The narrower mode of a subagent, which binds it as well as the turn's own do. */
  private readonly heldTo: ModeName | undefined

  constructor(consent: Consent, heldTo?: ModeName) {
    this.consent = consent
    this.heldTo = heldTo
  }

  /** The mode that tools are told they run in. */
  get mode(): ModeName {
    return this.heldTo ?? this.consent.policy.modes[0]
  }

  private get modes(): ModeName[] {
    const { modes } = this.consent.policy
    return this.heldTo ? [...modes, this.heldTo] : modes
  }

  offers({ name, needs }: Tool): boolean {
    return isOffered(this.modes, this.consent.policy.settings, { tool: name, needs })
  }

  /** Judged on the tool alone, before its arguments are so much as read. */
  refuses(tool: Tool): Blocked | undefined {
    return refusal(tool, this.decide(tool, []))
  }

  /** Resolves with nothing if the call may run, having asked the user if it must. */
  async admit(
    call: ToolCall,
    tool: Tool,
    prepared: PreparedCall,
    signal: AbortSignal,
  ): Promise<Blocked | undefined> {
    const judge = () => this.decide(tool, prepared.effects)
    const question = judge()
    if (question.verdict !== 'ask') return refusal(tool, question)

    const withdrawn = new AbortController()
    const reconsider = () => judge().verdict === 'deny' && withdrawn.abort()
    this.consent.onPolicyChange.add(reconsider)
    try {
      const { reasons, keys, lasts } = question
      const commands = [...new Set(prepared.effects.flatMap((it) => ('command' in it ? [it.command] : [])))]
      const shown = {
        callId: call.id,
        tool: tool.name,
        args: call.args,
        commands,
        diffs: prepared.diffs ?? [],
      }
      const until = AbortSignal.any([signal, withdrawn.signal])
      const approval = await this.consent.ask({ ...shown, reasons, keys, lasts }, until)
      if (!approval.allow) return denial(approval.reason)
      if (approval.allow !== 'once' && lasts !== 'once') for (const key of keys) this.consent.agreed.add(key)
    } catch (error) {
      if (!withdrawn.signal.aborted) throw error
      return { status: 'denied', text: 'The user changed the mode or settings, so this call did not run.' }
    } finally {
      this.consent.onPolicyChange.delete(reconsider)
    }
    return refusal(tool, judge())
  }

  private decide({ name, needs }: Tool, effects: readonly Effect[]): Decision {
    const { policy, agreed, created } = this.consent
    return decide(this.modes, policy.settings, { tool: name, needs, effects, agreed, created })
  }
}

const refusal = (tool: Tool, decision: Decision): Blocked | undefined =>
  decision.verdict === 'deny'
    ? { status: 'refused', text: `${tool.name} was refused, and did nothing. ${decision.reason}` }
    : undefined

const denial = (reason: string | undefined): Blocked => ({
  status: 'denied',
  text: `The user denied this call, so it did nothing. ${reason ? `Their reason: ${reason}` : 'Do not retry it: take another way, or ask what they want.'}`,
})
