import ArrowUp from '@lucide/solid/icons/arrow-up'
import Pencil from '@lucide/solid/icons/pencil'
import X from '@lucide/solid/icons/x'
import { For, Show } from 'solid-js'
import { modelInUse, modelsSetting, storeModels, type SavedModel } from '../../protocol/model-settings'
import { presetOf } from '../../protocol/presets'
import { useApp } from '../app-context'
import { IconButton } from '../kit/Button'
import { Checkbox } from '../kit/Field'
import { attempt } from '../kit/toast'
import styles from './models.module.css'

export function ModelList(props: { onEdit(model: SavedModel): void; onRemoved(model: SavedModel): void }) {
  const { settings } = useApp()
  const models = () => settings.get(modelsSetting)
  const store = (next: SavedModel[]) => attempt(() => settings.set(modelsSetting, next))

  async function remove(index: number): Promise<void> {
    const model = models()[index]!
    await storeModels(settings, models().toSpliced(index, 1))
    props.onRemoved(model)
  }

  return (
    <>
      <ul class={styles.list}>
        <For each={models()} keyed={false}>
          {(model, index) => (
            <li>
              <span class="truncate">
                {model().name} <small>{presetOf(model().provider).label}</small>
              </span>
              <Show when={model().id === modelInUse(settings)?.id}>
                <small class={styles.badge}>In use</small>
              </Show>
              <Checkbox
                label="Fallback"
                checked={model().isFallback ?? false}
                onChange={(isFallback) => void store(models().with(index, { ...model(), isFallback }))}
              />
              <IconButton
                size="small"
                icon={ArrowUp}
                label="Move up"
                disabled={index === 0}
                onClick={() => void store(models().toSpliced(index - 1, 2, model(), models()[index - 1]!))}
              />
              <IconButton size="small" icon={Pencil} label="Edit" onClick={() => props.onEdit(model())} />
              <IconButton
                size="small"
                icon={X}
                label="Remove"
                onClick={() => void attempt(() => remove(index))}
              />
            </li>
          )}
        </For>
      </ul>
      <small>When the one in use keeps failing, the chat goes to each fallback in turn, from the top.</small>
    </>
  )
}
