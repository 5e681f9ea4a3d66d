import type { ChatInfo } from '../chat/entry'
import type { ModeName } from '../modes/table'
import type { Policy, TurnSpec } from '../protocol/agent'
import type { ModelConfig } from '../protocol/model'
import {
  agreedSetting,
  modeOverridesSetting,
  permissionsSetting,
  spendingCapSetting,
} from '../protocol/settings'
import type { TurnService } from '../protocol/turn'
import type { Environment } from './environment'

/** The settings that `policyOf` reads, which bind a turn even while it runs. */
export const POLICY_SETTINGS = [permissionsSetting, modeOverridesSetting]

export function policyOf({ settings, mode }: Environment, modes: Policy['modes']): Policy {
  const stored = settings.get(permissionsSetting)
  const permissions = { ...stored, autoApprove: stored.autoApprove || mode.yolo() }
  return { modes, settings: { permissions, overrides: settings.get(modeOverridesSetting) } }
}

export const modelsFor = ({ features }: Environment, mode: ModeName): ModelConfig[] =>
  features().flatMap((feature) => feature.models?.(mode) ?? [])

/** The models that will be asked, or an error that says why none can be. */
export function requiredModels(environment: Environment, mode: ModeName): ModelConfig[] {
  const models = modelsFor(environment, mode)
  if (models.length === 0) throw new Error('Choose a model in Settings first.')
  return models
}

export function servicesFor(
  { features }: Environment,
  chat: ChatInfo,
): [name: string, service: TurnService][] {
  const all = features().flatMap((feature) => Object.entries(feature.services ?? {}))
  return all.filter(([, service]) => service.isOffered?.(chat) ?? true)
}

export function specFor(
  environment: Environment,
  chat: ChatInfo,
  mode: ModeName,
  models: ModelConfig[],
): TurnSpec {
  const { settings } = environment
  return {
    chat,
    policy: policyOf(environment, [mode]),
    models,
    agreed: settings.get(agreedSetting),
    services: servicesFor(environment, chat).map(([name]) => name),
    spendingCap: settings.get(spendingCapSetting),
  }
}
