import { lazy, Show } from 'solid-js'
import type { ModeName } from '../../modes/table'
import type { ModelConfig } from '../../protocol/model'
import { modelConfigs } from '../../protocol/model-settings'
import { presetOf } from '../../protocol/presets'
import { modeOverridesSetting } from '../../protocol/settings'
import { tourSetting } from '../../protocol/tour'
import { loadLog } from '../../storage/chats'
import { ContextMeter } from '../../ui/models/ContextMeter'
import { ModelGuide } from '../../ui/models/ModelGuide'
import { ModelPicker } from '../../ui/models/ModelPicker'
import { PlanCost } from '../../ui/models/PlanCost'
import { TurnCost } from '../../ui/models/TurnCost'
import type { Feature } from '../feature'

const costs = () => import('../model-costs')

const models: Feature = ({ id, settings }, platform) => {
  platform.shared.set('complete', async (system: string, prompt: string, signal: AbortSignal) => {
    const { createModel } = await import('../../providers/model')
    const reply = await createModel(modelConfigs(settings)).reply(
      { system, tools: [], messages: [{ role: 'user', text: prompt }] },
      (event) => event.type === 'contacted' && platform.contacted(event.origin, 'Model'),
      signal,
    )
    return reply.text
  })

  async function windowOf(config: ModelConfig): Promise<number | undefined> {
    const { contextWindowOf } = await costs()
    // After the wait, since the caller is a computation, in which nothing may be written.
    if (presetOf(config.provider).local) platform.contacted(config.baseUrl, 'Model')
    return contextWindowOf(config)
  }

  const Usage = lazy(async () => {
    const { UsageSettings } = await import('../../ui/models/UsageSettings')
    return { default: () => <UsageSettings loadLog={(chat) => loadLog(platform.db, chat)} /> }
  })

  return {
    models: (mode: ModeName) => modelConfigs(settings, settings.get(modeOverridesSetting)[mode]),
    chatBanner: [
      () => (
        <Show when={settings.get(tourSetting) !== id}>
          <ModelGuide />
        </Show>
      ),
    ],
    composer: [ModelPicker, () => <ContextMeter windowOf={windowOf} />],
    receipt: [TurnCost],
    planActions: [
      (props) => (
        <PlanCost plan={props.state.plan} quote={async (...args) => (await costs()).quotePlan(...args)} />
      ),
    ],
    settings: [{ id: 'usage', title: 'Usage and cost', order: 1, component: Usage }],
    commands: [
      { title: 'Set up models', run: () => platform.app.showSettings('model') },
      { title: 'Show usage and cost', slash: 'cost', run: () => platform.app.showSettings('usage') },
    ],
  }
}

export default models
