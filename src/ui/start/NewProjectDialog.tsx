import { createSignal, For } from 'solid-js'
import type { Template } from '../../protocol/workspace'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Dialog, DialogActions } from '../kit/Dialog'
import { Field, Stack } from '../kit/Field'
import styles from './StartScreen.module.css'

const EMPTY: Template = {
  id: 'empty',
  title: 'Empty project',
  description: 'A git repository with no files in it.',
  load: async () => ({ kind: 'files', files: [] }),
}

export function NewProjectDialog(props: {
  onCreate(name: string, template: Template): void
  onClose(): void
}) {
  const templates = [...useApp().templates, EMPTY]
  const [chosen, choose] = createSignal(templates[0]!)
  const [name, setName] = createSignal('')
  return (
    <Dialog title="Start from a template" onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          props.onCreate(name().trim() || chosen().title, chosen())
          props.onClose()
        }}
      >
        <Stack>
          <div class={styles.templates} role="radiogroup" aria-label="Template">
            <For each={templates}>
              {(template) => (
                <label>
                  <input
                    type="radio"
                    name="template"
                    autofocus={template === templates[0]}
                    checked={template === chosen()}
                    onChange={() => choose(template)}
                  />
                  <strong>{template.title}</strong>
                  <small>{template.description}</small>
                </label>
              )}
            </For>
          </div>
          <Field label="Name">
            <input
              placeholder={chosen().title}
              autocomplete="off"
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </Field>
          <DialogActions>
            <Button onClick={() => props.onClose()}>Cancel</Button>
            <Button type="submit" variant="primary">
              Create
            </Button>
          </DialogActions>
        </Stack>
      </form>
    </Dialog>
  )
}
