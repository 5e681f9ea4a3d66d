import MessagesSquare from '@lucide/solid/icons/messages-square'
import Plus from '@lucide/solid/icons/plus'
import TextSearch from '@lucide/solid/icons/text-search'
import Zap from '@lucide/solid/icons/zap'
import { createSignal, Show } from 'solid-js'
import { transcript } from '../../../chat/transcript'
import { permissionsSetting } from '../../../protocol/settings'
import { useApp } from '../../app-context'
import { Button, IconButton } from '../../kit/Button'
import { download } from '../../kit/download'
import { Menu } from '../../kit/Menu'
import { useProject } from '../../project-context'
import { useChat } from '../chat-context'
import { ChatList } from './ChatList'
import { ChatSearch } from './ChatSearch'
import styles from './Header.module.css'
import { ModeSelect } from './ModeSelect'

export function Header() {
  const { mode } = useApp()
  const { chats, settings } = useProject()
  const { conversation } = useChat()
  const [shown, setShown] = createSignal<'chats' | 'search'>()
  let searchButton!: HTMLButtonElement

  function save(extension: string, type: string, content: string) {
    const name = conversation
      .info()
      .title.replace(/[^\p{L}\p{N}]+/gu, '-')
      .slice(0, 60)
      .replace(/^-|-$/g, '')
    download(`${name || 'chat'}.${extension}`, new Blob([content], { type }))
  }
  const exports = [
    {
      label: 'Download as Markdown',
      run: () => save('md', 'text/markdown', transcript(conversation.info().title, conversation.log())),
    },
    {
      label: 'Download as JSON',
      run: () =>
        save(
          'json',
          'application/json',
          JSON.stringify({ chat: conversation.info(), log: conversation.log() }, undefined, 2),
        ),
    },
  ]

  return (
    <>
      <div class={styles.header}>
        <ModeSelect />
        <Show when={mode.yolo()}>
          <Button
            class={styles.yolo}
            size="small"
            variant="ghost"
            icon={Zap}
            title="Approvals are skipped, except for what undo cannot take back. Click to turn this off."
            onClick={() => mode.setYolo(false)}
          >
            yolo
          </Button>
        </Show>
        <Show when={!mode.yolo() && settings.get(permissionsSetting).autoApprove}>
          <small class={styles.yolo} title="Auto-approve is on in Settings.">
            auto-approve
          </small>
        </Show>
        <span class={[styles.title, 'truncate']}>
          {conversation.log().length > 0 && conversation.info().title}
        </span>
        <IconButton
          ref={searchButton}
          icon={TextSearch}
          label="Find in chat"
          aria-expanded={shown() === 'search' ? 'true' : 'false'}
          onClick={() => setShown(shown() === 'search' ? undefined : 'search')}
        />
        <Menu label="Download chat" items={exports} />
        <IconButton icon={MessagesSquare} label="Chats" onClick={() => setShown('chats')} />
        <IconButton
          icon={Plus}
          label="New chat"
          onClick={() => chats.create({ thread: conversation.info().thread })}
        />
      </div>
      <Show when={shown() === 'search'}>
        <ChatSearch
          onClose={() => {
            setShown()
            searchButton.focus()
          }}
        />
      </Show>
      <Show when={shown() === 'chats'}>
        <ChatList onClose={() => setShown()} />
      </Show>
    </>
  )
}
