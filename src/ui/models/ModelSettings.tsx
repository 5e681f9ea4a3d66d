import Plus from '@lucide/solid/icons/plus'
import { createSignal, Show, untrack } from 'solid-js'
import type { ModelServices } from '../../protocol/model-services'
import { modelInUse, modelsSetting } from '../../protocol/model-settings'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Stack } from '../kit/Field'
import { draftOf, newDraft, takeProposedDraft } from './draft'
import { ModelForm } from './ModelForm'
import { ModelList } from './ModelList'
import styles from './models.module.css'

export function ModelSettings(props: { services: ModelServices }) {
  const { settings } = useApp()
  const inUse = () => {
    const model = modelInUse(settings)
    return model ? draftOf(model) : newDraft('openai')
  }
  const first = takeProposedDraft() ?? untrack(inUse)
  const [opened, setOpened] = createSignal(first)

  return (
    <Stack>
      <Show when={opened()} keyed>
        {(draft) => <ModelForm initial={draft} services={props.services} takesFocus={draft !== first} />}
      </Show>
      <Show when={settings.get(modelsSetting).length > 0}>
        <div class={styles.heading}>
          <h3>Your models</h3>
          <Button
            size="small"
            icon={Plus}
            onClick={() => setOpened(newDraft(opened().provider, opened().baseUrl))}
          >
            Add another
          </Button>
        </div>
        <ModelList
          onEdit={(model) => setOpened(draftOf(model))}
          onRemoved={(model) => model.id === opened().id && setOpened(inUse())}
        />
      </Show>
    </Stack>
  )
}
