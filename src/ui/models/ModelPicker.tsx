import Check from '@lucide/solid/icons/check'
import ChevronDown from '@lucide/solid/icons/chevron-down'
import Dot from '@lucide/solid/icons/dot'
import Settings2 from '@lucide/solid/icons/settings-2'
import { Show } from 'solid-js'
import { chosenModelSetting, modelsSetting } from '../../protocol/model-settings'
import { presetOf } from '../../protocol/presets'
import { modeOverridesSetting } from '../../protocol/settings'
import { useApp } from '../app-context'
import { Menu, type MenuItem } from '../kit/Menu'
import { useProject } from '../project-context'
import styles from './chat.module.css'
import { useNextModel } from './next-model'

export function ModelPicker() {
  const app = useApp()
  const { settings } = useProject()
  const next = useNextModel()

  /** Where the mode has a model of its own, that is the choice on show, and so the one to change. */
  function choose(model: string): Promise<void> {
    const mode = next.pinnedBy()
    if (!mode) return settings.set(chosenModelSetting, model)
    const overrides = settings.get(modeOverridesSetting)
    return settings.set(modeOverridesSetting, { ...overrides, [mode]: { ...overrides[mode], model } })
  }

  const items = (): MenuItem[] => [
    ...settings.get(modelsSetting).map(({ id, name, provider }) => ({
      label: name,
      detail: presetOf(provider).label,
      icon: id === next.model()?.id ? Check : Dot,
      run: () => choose(id),
    })),
    { label: 'Add or edit…', icon: Settings2, run: () => app.showSettings('model') },
  ]

  return (
    <Show when={next.model()}>
      {(model) => (
        <Menu label={`Answered by ${model().name}`} size="small" class={styles.picker} items={items()}>
          <span class="truncate">{model().name}</span>
          <ChevronDown />
        </Menu>
      )}
    </Show>
  )
}
