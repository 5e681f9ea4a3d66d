import type { ModeName } from '../../modes/table'
import { modelConfigs } from '../../protocol/model-settings'
import { modeOverridesSetting } from '../../protocol/settings'
import type { Feature } from '../feature'

const models: Feature = ({ settings }, platform) => {
  platform.shared.set('complete', async (system: string, prompt: string, signal: AbortSignal) => {
    const { createModel } = await import('../../providers/model')
    const reply = await createModel(modelConfigs(settings)).reply(
      { system, tools: [], messages: [{ role: 'user', text: prompt }] },
      (event) => event.type === 'contacted' && platform.contacted(event.origin, 'Model'),
      signal,
    )
    return reply.text
  })

  return {
    models: (mode: ModeName) => modelConfigs(settings, settings.get(modeOverridesSetting)[mode]),
  }
}

export default models
