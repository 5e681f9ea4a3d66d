import { onSettled, Show, untrack } from 'solid-js'
import type { Conversation } from '../../protocol/conversation'
import { ProjectContext, useProject } from '../project-context'
import { PlanBanner } from './cards/PlanBanner'
import { Progress } from './cards/Progress'
import { ChatContext, createChat } from './chat-context'
import styles from './ChatPanel.module.css'
import { Composer } from './composer/Composer'
import { Header } from './header/Header'
import { Log } from './log/Log'
import { Slot } from './Slot'

export function ChatPanel() {
  const { chats, shown } = useProject()
  let hasOpened = false
  onSettled(() => {
    hasOpened = true
  })
  // A chat never leaves its working copy, so that is looked up once.
  return (
    <Show when={chats.current()} keyed>
      {(conversation) => (
        <ProjectContext value={untrack(shown)}>
          <OpenChat conversation={conversation} takesFocus={hasOpened} />
        </ProjectContext>
      )}
    </Show>
  )
}

function OpenChat(props: { conversation: Conversation; takesFocus: boolean }) {
  const chat = createChat(props.conversation)
  return (
    <ChatContext value={chat}>
      <div class={styles.panel}>
        <Header />
        <Slot of={(feature) => feature.chatBanner} with={{}} />
        <PlanBanner />
        <Log />
        <Progress />
        <Composer takesFocus={props.takesFocus} />
      </div>
    </ChatContext>
  )
}
