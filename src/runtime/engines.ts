import { messageOf } from '../fs/text'
import type { RunProgram } from '../protocol/engine'
import type { EngineName, EngineStatus, Screen } from '../protocol/shell'

export interface Engine {
  name: EngineName
  run(...args: [...Parameters<RunProgram>, screen?: Screen]): Promise<number>
}

export interface EnginesOptions {
  embedded: RunProgram
  /** Rejects, within seconds, with a few words on why WebContainer cannot be used. */
  boot(): Promise<Engine['run']>
  /** A few words on why not to try, if there is a reason. */
  obstacle(): string | undefined
  onStatus(status: EngineStatus): void
}

/** Chooses between the two engines, on first need. The choice then holds, since each has its own node_modules. */
export class Engines {
  readonly embedded: Engine
  private readonly options: EnginesOptions
  private attempt: Promise<Engine> | undefined
  private failed = false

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
      const run = await boot()
      onStatus({ state: 'webcontainer' })
      return { name: 'webcontainer', run }
    } catch (error) {
      this.failed = true
      onStatus({ state: 'embedded', why: messageOf(error) })
      return this.embedded
    }
  }
}
