import { createSignal, untrack } from 'solid-js'
import { messageOf } from '../../fs/text'
import { remoteUrl } from '../../protocol/git-url'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Dialog, DialogActions } from '../kit/Dialog'
import { Stack } from '../kit/Field'
import { AddressField } from './AddressField'
import { createHostDraft } from './host-draft'
import { HostFields } from './HostFields'

/** An address, and how its host is reached. */
export function HostDialog(props: {
  title: string
  label: string
  address: string
  /** If this throws, the dialog shows why and stays. */
  onSubmit?(url: URL): Promise<unknown>
  onClose(): void
}) {
  const [address, setAddress] = createSignal(untrack(() => props.address))
  const [problem, setProblem] = createSignal<string>()
  const draft = createHostDraft(useApp().settings, address)

  async function submit() {
    try {
      const url = remoteUrl(address())
      await draft.save()
      await props.onSubmit?.(url)
      props.onClose()
    } catch (error) {
      setProblem(messageOf(error))
    }
  }

  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          void submit()
        }}
      >
        <Stack>
          <AddressField label={props.label} value={address()} error={problem()} onInput={setAddress} />
          <HostFields draft={draft} />
          <DialogActions>
            <Button onClick={() => props.onClose()}>Cancel</Button>
            <Button type="submit" variant="primary">
              Apply
            </Button>
          </DialogActions>
        </Stack>
      </form>
    </Dialog>
  )
}
