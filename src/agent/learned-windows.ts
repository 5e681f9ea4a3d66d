import type { Outcome } from '../chat/entry'
import type { TurnSpec } from '../protocol/agent'
import type { Turn } from './turn'

/** The windows that overflow errors have shown, so that a chat's next turn does not run into the same one. */
export class LearnedWindows {
  private readonly windows = new Map<string, Turn['window']>()

  /** Runs a turn in the window that the one before it ended with. */
  async run(spec: TurnSpec, turn: Turn, loop: (turn: Turn) => Promise<Outcome>): Promise<Outcome> {
    const key = JSON.stringify([spec.chat.id, spec.models[0]?.id, spec.models[0]?.name, turn.window.tokens])
    const window = this.windows.get(key) ?? turn.window
    this.windows.set(key, window)
    const outcome = await loop({
      ...turn,
      window,
      onModelEvent: (event) => {
        // What is learnt from here on is about another model.
        if (event.type === 'failover') this.windows.delete(key)
        turn.onModelEvent(event)
      },
    })
    // The error may send the user to give the model a larger context.
    if (outcome.kind === 'error') this.windows.delete(key)
    return outcome
  }
}
