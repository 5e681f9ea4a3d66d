import * as z from 'zod'
import { MODE_NAMES } from '../../modes/table'
import { MIN_INTERVAL_MINUTES } from '../../protocol/automations'
import { defineTool } from '../tool'

export const proposeAutomation = defineTool({
  name: 'propose_automation',
  description: 'Propose a prompt to run in a new chat on each trigger, in the narrowest mode that will do.',
  input: z.object({
    title: z.string().trim().min(1).max(80),
    trigger: z.enum(['commit', 'failed-tests', 'schedule', 'hand']),
    every_minutes: z.int().optional(),
    prompt: z.string().trim().min(1).max(20_000),
    mode: z.enum(MODE_NAMES),
  }),
  needs: 'automate',
  service: 'automations',
  async run({ trigger: on, every_minutes: everyMinutes = 0, ...rest }) {
    if (on === 'schedule' && everyMinutes < MIN_INTERVAL_MINUTES) {
      throw new Error(`A schedule needs every_minutes, of at least ${MIN_INTERVAL_MINUTES}.`)
    }
    return {
      text: 'The user has the proposal as a card. Nothing runs unless they accept it.',
      card: {
        kind: 'automation',
        automation: { ...rest, trigger: on === 'schedule' ? { on, everyMinutes } : { on } },
      },
    }
  },
})
