import { messageOf } from '../fs/text'
import type { RunProgram } from '../protocol/engine'
import type { Access } from '../protocol/files'
import type { EngineName, EngineStatus, Screen } from '../protocol/shell'

export interface Engine {
  name: EngineName
  run(...args: [...Parameters<RunProgram>, screen?: Screen]): Promise<number>
  /** Only on the WebContainer that everyone shares. */
  container?: {
    isBusy(): boolean
    /** The only way to run programs in it from now on. The signal tears it down. */
    giveTo(scratch: Access, until: AbortSignal): Engine
  }
}

/** What a container tells of its end, once it has been given away. */
export type OnSpent = (lostPackages: boolean) => void

export interface EnginesOptions {
  embedded: RunProgram
  /** Rejects, within seconds, with a few words on why WebContainer cannot be used. */
  boot(onSpent: OnSpent): Promise<Engine>
  /** A few words on why not to try, if there is a reason. */
  obstacle(): string | undefined
  onStatus(status: EngineStatus): void
}

const PACKAGES_LOST =
  'WebContainer was started anew after Assess, without node_modules. Run npm install again.\n'

/** Chooses between the two engines, on first need. The choice then holds, since each has its own node_modules. */
export class Engines {
  readonly embedded: Engine
  private readonly options: EnginesOptions
  private attempt: Promise<Engine> | undefined
  private failed = false
  private lostPackages = false

  constructor(options: EnginesOptions) {
    this.options = options
    this.embedded = { name: 'embedded', run: options.embedded }
  }

  async preferred(): Promise<Engine> {
    return this.options.obstacle() ? this.embedded : (this.attempt ??= this.boot())
  }

  /** Boots again after a failure. */
  async retry(): Promise<void> {
    if (this.failed) this.attempt = undefined
    await this.preferred()
  }

  private async boot(): Promise<Engine> {
    const { boot, onStatus } = this.options
    this.failed = false
    onStatus({ state: 'booting' })
    try {
      const engine = await boot((lostPackages) => {
        this.attempt = undefined
        this.lostPackages ||= lostPackages
        onStatus({ state: 'untried' })
      })
      onStatus({ state: 'webcontainer' })
      return { ...engine, run: (...args) => this.runTellingOfLoss(engine, args) }
    } catch (error) {
      this.failed = true
      onStatus({ state: 'embedded', why: messageOf(error) })
      return this.embedded
    }
  }

  private runTellingOfLoss({ run }: Engine, args: Parameters<Engine['run']>): Promise<number> {
    const [, , onOutput] = args
    if (this.lostPackages) onOutput('stderr', PACKAGES_LOST)
    this.lostPackages = false
    return run(...args)
  }
}
