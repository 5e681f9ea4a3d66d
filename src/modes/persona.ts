import agent from './personas/agent.md?raw'
import ask from './personas/ask.md?raw'
import assess from './personas/assess.md?raw'
import build from './personas/build.md?raw'
import plan from './personas/plan.md?raw'
import prepare from './personas/prepare.md?raw'
import quick from './personas/quick.md?raw'
import shared from './personas/shared.md?raw'
import subagent from './personas/subagent.md?raw'
import type { ModeOverrides } from './permissions'
import type { Specialist } from './specialists'
import type { ModeName } from './table'

const PERSONAS: Record<ModeName | 'quick', string[]> = {
  ask: [shared, ask],
  quick: [quick],
  plan: [shared, plan],
  prepare: [shared, prepare],
  build: [shared, build],
  agent: [shared, build, agent],
  assess: [shared, assess],
}

/** A mode's whole instructions. Nothing in them varies between requests, so prompt caches stay warm. */
export const instructionsFor = (mode: ModeName, overrides: ModeOverrides, isQuick = false): string =>
  paragraphs([...PERSONAS[isQuick ? 'quick' : mode], overrides[mode]?.persona ?? ''])

export const subagentInstructions = ({ brief }: Specialist): string => paragraphs([shared, brief, subagent])

const paragraphs = (parts: string[]): string =>
  parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')
