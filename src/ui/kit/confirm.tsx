import { render, type JSX } from '@solidjs/web'
import { createSignal, onSettled } from 'solid-js'
import { messageOf } from '../../fs/text'
import { Button } from './Button'
import { Dialog, DialogActions } from './Dialog'
import { Field, Stack } from './Field'

function ask<Answer>(dialog: (answer: (value: Answer) => void) => JSX.Element): Promise<Answer> {
  const host = document.body.appendChild(document.createElement('div'))
  return new Promise((resolve) => {
    const dispose = render(
      () =>
        dialog((value) => {
          dispose()
          host.remove()
          resolve(value)
        }),
      host,
    )
  })
}

interface Question {
  title: string
  /** The verb on the button, such as `Delete`. */
  action: string
}

export function confirm(question: Question & { message: string; danger?: boolean }): Promise<boolean> {
  return ask((answer) => (
    <Dialog title={question.title} onClose={() => answer(false)}>
      <p>{question.message}</p>
      <DialogActions>
        <Button autofocus={question.danger} onClick={() => answer(false)}>
          Cancel
        </Button>
        <Button
          autofocus={!question.danger}
          variant={question.danger ? 'danger' : 'primary'}
          onClick={() => answer(true)}
        >
          {question.action}
        </Button>
      </DialogActions>
    </Dialog>
  ))
}

interface TextQuestion extends Question {
  label: string
  value?: string
  hint?: string
  /** The part of `value` that starts out selected. All of it by default. */
  select?: [from: number, to: number]
  /** If this throws, the dialog shows why and keeps the text. */
  submit(text: string): unknown
}

/** Asks for one line of text. Resolves to whether it was submitted. */
export function prompt(question: TextQuestion): Promise<boolean> {
  return ask((answer) => {
    let input!: HTMLInputElement
    const [error, setError] = createSignal<string>()
    const [busy, setBusy] = createSignal(false)
    onSettled(() => input.setSelectionRange(...(question.select ?? [0, input.value.length])))

    async function submit() {
      setBusy(true)
      try {
        await question.submit(input.value.trim())
        answer(true)
      } catch (failure) {
        setError(messageOf(failure))
        setBusy(false)
        input.focus()
      }
    }

    return (
      <Dialog title={question.title} onClose={() => answer(false)}>
        <form
          onSubmit={(event) => {
            event.preventDefault()
            void submit()
          }}
        >
          <Stack>
            <Field label={question.label} hint={question.hint} error={error()}>
              <input
                ref={input}
                defaultValue={question.value ?? ''}
                autofocus
                required
                pattern=".*\S.*"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
              />
            </Field>
            <DialogActions>
              <Button onClick={() => answer(false)}>Cancel</Button>
              <Button type="submit" variant="primary" disabled={busy()}>
                {question.action}
              </Button>
            </DialogActions>
          </Stack>
        </form>
      </Dialog>
    )
  })
}
