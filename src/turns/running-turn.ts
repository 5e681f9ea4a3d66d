import type { ChatInfo, LogEntry } from '../chat/entry'
import { MODES, widestMode, type ModeName, type Rights } from '../modes/table'
import type { Approval, Policy, TurnHost } from '../protocol/agent'
import type { GrantApi } from '../protocol/files'
import { link, offer, reconnecting, type Link } from '../protocol/rpc'
import {
  agreedSetting,
  modeOverridesSetting,
  permissionsSetting,
  seesSecretsSetting,
} from '../protocol/settings'
import type { TurnScope } from '../protocol/turn'
import type { Environment } from './environment'
import { createLiveTurn, type LiveTurnState } from './live-turn'
import { POLICY_SETTINGS, policyOf, servicesFor } from './spec'

/** The main thread's side of one turn: its grant, the modes that bind it, and what the agent may call. */
export class RunningTurn {
  readonly scope: TurnScope
  readonly live: LiveTurnState
  /** Told whenever the user changes the mode or the settings. */
  onPolicy: ((policy: Policy) => void) | undefined

  private readonly environment: Environment
  private readonly grant: Promise<Link<GrantApi>>
  private readonly ending = new AbortController()
  private readonly rightsListeners: (() => void)[] = []
  private modes: Policy['modes']
  private ended: Promise<void> | undefined

  constructor(environment: Environment, chat: ChatInfo, mode: ModeName) {
    const { workspace, settings, project } = environment
    const id = crypto.randomUUID()
    const seesSecrets = settings.get(seesSecretsSetting)
    const rights = () => this.modes.map((it) => this.rightsIn(it))

    this.environment = environment
    this.modes = [mode]
    this.live = createLiveTurn(id, mode)
    this.grant = environment
      .flush()
      .then(() =>
        workspace.grant({ id, project, copy: chat.copy, rights: rights()[0]!, turn: id, seesSecrets }),
      )
      .then(async (port) => {
        await this.narrow(rights())
        return link<GrantApi>(port)
      })
    const access = reconnecting<GrantApi>(async () => (await this.grant).api)
    const { signal } = this.ending
    const onRights = (listener: () => void) => void this.rightsListeners.push(listener)
    this.scope = { id, chat, mode, access, seesSecrets, rights, onRights, signal }

    const watches = [
      environment.mode.choice.watch((choice) => this.bind(widestMode(choice))),
      environment.mode.yolo.watch(() => this.enforce()),
      ...POLICY_SETTINGS.map((setting) => settings.watch(setting, () => this.enforce())),
      // Its programs, previews and caches may hold secret files by now, so to hide those is to end it.
      settings.watch(seesSecretsSetting, () => seesSecrets && void this.end()),
    ]
    signal.addEventListener('abort', () => watches.forEach((stop) => stop()))
  }

  /** A host for a question to the agent that is no turn, such as which tools there are. It can only read. */
  static async lend<Result>(
    environment: Environment,
    chat: ChatInfo,
    job: (host: MessagePort) => Promise<Result>,
  ): Promise<Result> {
    const turn = new RunningTurn(environment, chat, 'ask')
    try {
      return await job(turn.host(() => {}))
    } finally {
      void turn.end()
    }
  }

  /** Serves `TurnHost`, and each service as a namespace that opens on first use. */
  host(onEntries: (entries: LogEntry[]) => void): MessagePort {
    const { environment, live, scope } = this
    const host: TurnHost = {
      policy: () => policyOf(environment, this.modes),
      report(events) {
        for (const event of events)
          if (event.type === 'contacted') environment.contacted(event.origin, 'Model')
        live.apply(events, onEntries)
      },
      async approve(request, signal) {
        const approval = await live.prompt<Approval>(
          (answer) => ({ kind: 'approval', request, answer }),
          signal,
        )
        if (approval.allow === 'always' && request.lasts === 'project') {
          const { settings } = environment
          await settings.set(agreedSetting, [...new Set([...settings.get(agreedSetting), ...request.keys])])
        }
        return approval
      },
      ask: (request, signal) =>
        live.prompt<string>((answer) => ({ kind: 'question', request, answer }), signal),
    }
    for (const [name, service] of servicesFor(environment, scope.chat)) {
      let opened: Promise<object> | undefined
      Object.defineProperty(host, name, { get: () => (opened ??= service.open(scope)) })
    }
    return offer(host).port
  }

  /** Aborts the turn's signal. Resolves once none of its writes can land any more. */
  end(): Promise<void> {
    const { workspace } = this.environment
    const revoke = () => workspace.revoke(this.scope.id)
    // Twice: at once, and again in case the grant was still being made.
    this.ended ??= Promise.allSettled([revoke(), this.grant.finally(revoke)]).then(() => {})
    this.ending.abort()
    return this.ended
  }

  /** A turn is bound by every mode that it has been in. */
  private bind(mode: ModeName): void {
    if (this.modes.includes(mode)) return
    this.modes = [...this.modes, mode]
    this.enforce()
  }

  private enforce(): void {
    void this.narrow(this.scope.rights())
    this.onPolicy?.(policyOf(this.environment, this.modes))
    for (const listener of this.rightsListeners) listener()
  }

  private rightsIn(mode: ModeName): Rights {
    const { rights } = MODES[mode]
    const { settings } = this.environment
    if (rights.access !== 'write') return rights
    if (!settings.get(permissionsSetting).allowEdits) return { access: 'read' }
    return { ...rights, maxDeletions: settings.get(modeOverridesSetting)[mode]?.denyDeletionsOver }
  }

  private async narrow(all: readonly Rights[]): Promise<void> {
    await Promise.allSettled(all.map((rights) => this.environment.workspace.narrow(this.scope.id, rights)))
  }
}
