import Pencil from '@lucide/solid/icons/pencil'
import Trash from '@lucide/solid/icons/trash'
import { createSignal, Show } from 'solid-js'
import type { ChatInfo } from '../../../chat/entry'
import { IconButton } from '../../kit/Button'
import { confirm, prompt } from '../../kit/confirm'
import { Dialog } from '../../kit/Dialog'
import { attempt } from '../../kit/toast'
import { useProject } from '../../project-context'
import { Paged } from '../Fold'
import styles from './Header.module.css'

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function ChatList(props: { onClose(): void }) {
  const { chats, writable } = useProject()
  const [filter, setFilter] = createSignal('')
  const current = () => chats.current().info()
  const listed = () =>
    chats
      .list()
      .filter(({ thread }) => thread === 'code' || thread === current().thread)
      .filter(({ title }) => title.toLowerCase().includes(filter().trim().toLowerCase()))
  const isRunning = (chat: ChatInfo) => chats.running().some((it) => it.info().id === chat.id)

  function select(chat: ChatInfo) {
    props.onClose()
    void attempt(() => chats.select(chat.id))
  }

  const rename = (chat: ChatInfo) =>
    prompt({
      title: 'Rename chat',
      label: 'Title',
      action: 'Rename',
      value: chat.title,
      submit: (title) => chats.rename(chat.id, title),
    })

  async function remove(chat: ChatInfo) {
    const message = `“${chat.title}” will be gone for good. The changes that it made to your files stay.`
    if (await confirm({ title: 'Delete this chat?', message, action: 'Delete', danger: true }))
      await chats.remove(chat.id)
  }

  return (
    <Dialog title="Chats" onClose={props.onClose}>
      <input
        type="search"
        aria-label="Filter by title"
        placeholder="Filter by title"
        autofocus
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <div>
        <Paged each={listed()}>
          {(chat) => (
            <div class={styles.chat} data-current={chat.id === current().id}>
              <button
                type="button"
                aria-current={chat.id === current().id && 'true'}
                onClick={() => select(chat)}
              >
                <span class="truncate">{chat.title}</span>
                <small>{isRunning(chat) ? 'In a turn' : when.format(chat.updatedAt)}</small>
              </button>
              <IconButton
                icon={Pencil}
                label={`Rename ${chat.title}`}
                disabled={!writable()}
                onClick={() => void rename(chat)}
              />
              <IconButton
                icon={Trash}
                label={`Delete ${chat.title}`}
                disabled={!writable()}
                onClick={() => void attempt(() => remove(chat))}
              />
            </div>
          )}
        </Paged>
        <Show when={listed().length === 0}>
          <small>
            {filter()
              ? 'No title matches. Try fewer words.'
              : 'A chat is listed here from its first message on.'}
          </small>
        </Show>
      </div>
    </Dialog>
  )
}
