import type { Rights } from '../../protocol/files'
import type { EngineName } from '../../protocol/shell'
import type { TurnScope } from '../../protocol/turn'
import { MAIN_COPY } from '../../protocol/workspace'
import type { Engine, Engines } from '../engines'

const CONTAINER_BUSY =
  'Something else is running in WebContainer, so this turn uses the embedded engine, which has its own node_modules.\n'

export type TurnEngines = Pick<Engines, 'embedded' | 'preferred'>

const STRICTNESS = { write: 0, limited: 1, scratch: 2, read: 3 }

/** That of the strictest of these rights. */
export function strictness(all: readonly Rights[]): number {
  const of = (rights: Rights) => (rights.access === 'write' && rights.changeOnly ? 'limited' : rights.access)
  return Math.max(...all.map((rights) => STRICTNESS[of(rights)]))
}

/**
 * Chooses the engine for a turn's programs. The container's watcher names no writer, so only a full write
 * grant on the copy that it mirrors may share it. A scratch grant may have it alone.
 */
export function turnEngine(turn: TurnScope, engines: TurnEngines) {
  /** A scratch turn keeps to the engine that it began in. */
  let kept: Engine | undefined
  let untold: string | undefined

  function claim(): 'shared' | 'alone' | undefined {
    const level = strictness(turn.rights())
    if (turn.chat.copy !== MAIN_COPY) return undefined
    if (level === STRICTNESS.write) return 'shared'
    // Having it alone costs the user their node_modules, which must not happen in the background.
    const isAssessing = turn.rights()[0]!.access === 'scratch' && turn.chat.thread === 'code'
    return isAssessing && level === STRICTNESS.scratch ? 'alone' : undefined
  }

  function giveWayTo({ container }: Engine): void {
    if (kept || !container?.isBusy()) return
    kept = engines.embedded
    untold = CONTAINER_BUSY
  }

  return {
    /** Of the engine that `take` would give. */
    async name(): Promise<EngineName> {
      if (!claim()) return 'embedded'
      const preferred = await engines.preferred()
      if (claim() === 'alone') giveWayTo(preferred)
      return (kept ?? preferred).name
    },

    /** `agreed`: whether the user has agreed to WebContainer. */
    async take(agreed: boolean, say: (text: string) => void): Promise<Engine> {
      if (!claim()) return engines.embedded
      const preferred = agreed ? await engines.preferred() : engines.embedded
      if (claim() === 'shared') return preferred
      if (!claim() || turn.signal.aborted) return engines.embedded
      giveWayTo(preferred)
      kept ??= preferred.container?.giveTo(turn.access, turn.signal)
      if (untold) say(untold)
      untold = undefined
      return kept ?? engines.embedded
    },
  }
}
