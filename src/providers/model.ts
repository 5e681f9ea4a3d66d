import type { Model, ModelConfig } from '../protocol/model'
import { loadAdapter } from './attempt'
import { Candidate } from './candidate'
import { learnListedWindow } from './window'

/** Loads what the first request will need. */
export async function preload(config: ModelConfig): Promise<void> {
  await Promise.all([loadAdapter(config), learnListedWindow(config)])
}

/** The first model that works. Once one has failed, later requests go straight to the next. */
export function createModel(configs: readonly ModelConfig[]): Model {
  const candidates = configs.map((config) => new Candidate(config))
  let current = 0

  return {
    get contextWindow() {
      return candidates[current]?.contextWindow
    },

    async reply(request, onEvent, signal) {
      const [first, ...others] = candidates.slice(current)
      if (!first) throw new Error('No model is set up. Choose one in Settings.')
      const usable = others.filter(({ config }) => config.callsTools !== false || request.tools.length === 0)
      const line = [first, ...usable]
      const reports: string[] = []
      for (const [place, candidate] of line.entries()) {
        const next = line[place + 1]
        const outcome = await candidate.reply(request, onEvent, signal, next !== undefined)
        if (!('cause' in outcome)) return outcome
        reports.push(`${outcome.problem} ${outcome.fix}`)
        if (!next) break
        current = candidates.indexOf(next)
        onEvent({ type: 'failover', reason: outcome.problem, to: next.config.name })
      }
      throw new Error(reports.join('\n\n'))
    },
  }
}
