import { createSignal, Show, type ParentProps } from 'solid-js'
import { messageOf } from '../../fs/text'
import { Stack } from './Field'
import { Notice } from './Notice'

/** Fields that are submitted once at a time. If `submit` throws, it shows why and keeps what was typed. */
export function Form(props: ParentProps<{ label?: string; submit(): Promise<unknown> }>) {
  const [isBusy, setBusy] = createSignal(false)
  const [error, setError] = createSignal<string>()

  async function submit() {
    setBusy(true)
    setError(undefined)
    await props.submit().catch((failure: unknown) => setError(messageOf(failure)))
    setBusy(false)
  }

  return (
    <form
      aria-label={props.label}
      aria-busy={isBusy() ? 'true' : 'false'}
      onSubmit={(event) => {
        event.preventDefault()
        if (!isBusy()) void submit()
      }}
    >
      <Stack>
        {props.children}
        <Show when={error()}>
          <Notice tone="danger">{error()}</Notice>
        </Show>
      </Stack>
    </form>
  )
}
