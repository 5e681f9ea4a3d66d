import { widestMode, type ModeChoice, type ModeName } from '../modes/table'
import type { OutgoingMessage } from '../protocol/conversation'

/** Each can do whatever those before it can, but for Ask and Plan. */
const NARROWEST_FIRST: readonly ModeName[] = ['ask', 'plan', 'assess', 'prepare', 'build', 'agent']

/** The mode of a run: no more than the user accepted, and no more than is on screen. */
export function runMode(accepted: ModeName, onScreen: ModeChoice): Pick<OutgoingMessage, 'mode' | 'quick'> {
  const both = NARROWEST_FIRST.filter((mode) => mode === accepted || mode === widestMode(onScreen))
  // Ask has commands that Plan lacks, and Plan has MCP tools that Ask lacks. A quick answer has neither.
  return both[0] === 'ask' && both[1] === 'plan' ? { mode: 'ask', quick: true } : { mode: both[0]! }
}
