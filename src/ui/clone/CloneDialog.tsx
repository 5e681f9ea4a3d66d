import { createSignal, onCleanup, Show, untrack } from 'solid-js'
import { messageOf } from '../../fs/text'
import { contactedBy } from '../../protocol/git-settings'
import { remoteUrl } from '../../protocol/git-url'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Dialog, DialogActions } from '../kit/Dialog'
import { Checkbox, Field, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import { createImporter } from '../start/importer'
import { AddressField } from './AddressField'
import { createHostDraft } from './host-draft'
import { HostFields } from './HostFields'

/** Nothing is requested until the user presses Clone, whoever wrote the address. */
export default function CloneDialog(props: {
  address: string
  onContact(url: string): void
  onClose(): void
}) {
  const app = useApp()
  const importer = createImporter(app, 'clone')
  const [address, setAddress] = createSignal(untrack(() => props.address))
  const [branch, setBranch] = createSignal('')
  const [isWhole, setWhole] = createSignal(false)
  const [problem, setProblem] = createSignal<string>()
  const draft = createHostDraft(app.settings, address)
  onCleanup(() => importer.job()?.cancel())

  async function submit() {
    let url: URL
    setProblem()
    try {
      url = remoteUrl(address())
    } catch (error) {
      return void setProblem(messageOf(error))
    }
    await importer.create(url.pathname.replace(/^.*\/|\.git$/g, '') || url.host, async () => {
      await draft.save()
      const request = {
        url: url.href,
        access: draft.access(),
        branch: branch().trim(),
        history: isWhole() ? 'all' : 'latest',
      } as const
      for (const each of contactedBy(url, request.access.route)) props.onContact(each)
      return { kind: 'clone', ...request }
    })
  }

  return (
    <Dialog title="Clone a repository" onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          void submit()
        }}
      >
        <Stack>
          <fieldset disabled={importer.job() !== undefined}>
            <Stack>
              <AddressField label="Repository URL" value={address()} error={problem()} onInput={setAddress} />
              <HostFields draft={draft} />
              <Field label="Branch">
                <input
                  placeholder="The default branch"
                  autocapitalize="off"
                  spellcheck="false"
                  onInput={({ currentTarget }) => setBranch(currentTarget.value)}
                />
              </Field>
              <Checkbox
                label="Whole history"
                hint="Otherwise only the latest commit. You can fetch more later."
                checked={isWhole()}
                onChange={setWhole}
              />
            </Stack>
          </fieldset>
          <Show when={importer.job()}>
            <Progress label="Connecting" {...importer.progress()} />
          </Show>
          <Show when={importer.error()}>{(error) => <Notice tone="danger">{error()}</Notice>}</Show>
          <DialogActions>
            <Button onClick={() => props.onClose()}>Cancel</Button>
            <Button type="submit" variant="primary" disabled={importer.job() !== undefined}>
              Clone
            </Button>
          </DialogActions>
        </Stack>
      </form>
    </Dialog>
  )
}
