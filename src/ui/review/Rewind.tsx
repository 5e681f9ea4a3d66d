import HistoryIcon from '@lucide/solid/icons/rotate-ccw-clock'
import Pencil from '@lucide/solid/icons/pencil'
import Redo from '@lucide/solid/icons/redo-2'
import { createMemo, Show } from 'solid-js'
import type { EntryOf, Rewind } from '../../chat/entry'
import { redoableRewind } from '../../chat/history'
import { plural } from '../../fs/text'
import { useChat } from '../chat/chat-context'
import { joinDrafts } from '../chat/composer/draft'
import { Button } from '../kit/Button'
import { Menu, type MenuItem } from '../kit/Menu'
import { Notice } from '../kit/Notice'
import { useProject } from '../project-context'
import { useHistory, type Replay } from './history'

export function RewindMenu(props: { message: EntryOf<'user'>; replay: Replay }) {
  const { desk } = useProject()
  const [, setDraft] = useChat().draft
  const history = useHistory(props.replay)

  async function edit() {
    const { message } = props
    if (!(await history.rewind(message, 'both'))) return
    setDraft((typed) => joinDrafts(typed, { text: '', images: message.images ?? [] }))
    desk.draftMessage(message.text)
  }
  const rewind = (label: string, scope: NonNullable<Rewind['scope']>) => ({
    label,
    run: () => history.rewind(props.message, scope),
  })
  const items = (): MenuItem[] =>
    [
      // A plan is edited on its card, which a rewind brings back.
      ...(props.message.builds ? [] : [{ label: 'Edit and send again', icon: Pencil, run: edit }]),
      rewind('Rewind files and chat', 'both'),
      rewind('Rewind files only', 'files'),
      rewind('Rewind chat only', 'chat'),
    ].map((item) => ({ icon: HistoryIcon, ...item, disabled: !history.canAct() }))

  return <Menu size="small" icon={HistoryIcon} label="Rewind to here" items={items()} />
}

function describe({ scope, changes = [] }: Rewind): string {
  if (scope === 'chat') return 'The chat was rewound. The files are as they were.'
  const files = plural(changes.length, 'file')
  return scope === 'files' ? `Rewound ${files}.` : `Rewound the chat and ${files}.`
}

/** Offers the way forward again, until the next message. */
export function RewindBanner(props: { replay: Replay }) {
  const { conversation } = useChat()
  const history = useHistory(props.replay)
  const rewind = createMemo(() => redoableRewind(conversation.log()))
  return (
    <Show when={rewind()}>
      {(last) => (
        <Notice
          banner
          action={
            <Button
              size="small"
              icon={Redo}
              disabled={!history.canAct()}
              onClick={() => void history.redoRewind(last())}
            >
              Redo
            </Button>
          }
        >
          {describe(last())}
        </Notice>
      )}
    </Show>
  )
}
