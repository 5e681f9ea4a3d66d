import { createContext, createMemo, createSignal, useContext, type Signal } from 'solid-js'
import { messageToBuild, planStates, staleFiles, type PlanState } from '../../chat/plan'
import { liveEntries } from '../../chat/log'
import { ChatView, type Row } from '../../chat/view'
import { route } from '../../modes/route'
import type { ModeChoice, ModeName } from '../../modes/table'
import type { Conversation, OutgoingMessage } from '../../protocol/conversation'
import { createFact } from '../../protocol/fact'
import { useApp } from '../app-context'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { draftOf, type Draft } from './composer/draft'

/** The chat on screen. Every getter is reactive. */
export interface Chat {
  conversation: Conversation
  rows(): readonly Row[]
  plans(): readonly PlanState[]
  /** The listed files of a waiting plan that have changed since it was written. */
  staleFiles(state: PlanState): string[]
  /** The id of the plan that is open for editing. It cannot be built until the edits are kept or dropped. */
  editedPlan: Signal<string | undefined>
  draft: Signal<Draft>
  /** Where Auto would send the draft. Undefined outside Auto, and while there is nothing to go by. */
  guess(): ModeName | undefined
  canSend(): boolean
  /** The mode that the user's choice comes to for this text. */
  modeFor(text: string): Pick<OutgoingMessage, 'mode' | 'routed' | 'quick'>
  /** Rejects if nothing was logged. */
  send(message: OutgoingMessage): Promise<void>
  /** For a button that names a mode: the click is the user's choice of it. */
  switchAndSend(message: OutgoingMessage): void
  build(state: PlanState): void
  /** Scrolls to the row at this position, or without one to the end. */
  show(row?: number): void
  /** For the log, which does the scrolling. */
  onShow(scroll: (row?: number) => void): void
}

export function createChat(conversation: Conversation): Chat {
  const { mode } = useApp()
  const project = useProject()
  const view = new ChatView()
  const draft = draftOf(conversation)
  let scroll: Chat['show'] | undefined
  // Covers the moment between a click and the start of its turn, when a second click could land.
  const [isSending, setSending] = createFact(false)
  const canSend = () => project.writable() && !isSending() && !conversation.turn()

  async function send(message: OutgoingMessage) {
    setSending(true)
    scroll?.()
    await conversation.send(message).finally(() => setSending(false))
  }

  function switchAndSend(message: OutgoingMessage) {
    if (!canSend()) return
    if (mode.choice() !== message.mode) mode.choose(message.mode)
    void attempt(() => send(message))
  }

  return {
    conversation,
    rows: createMemo(() => view.update(conversation.log())),
    plans: createMemo(() => planStates(liveEntries(conversation.log()))),
    staleFiles: (state) =>
      state.status === 'waiting' ? staleFiles(state, (path) => project.tree().get(path)?.hash) : [],
    editedPlan: createSignal(),
    draft,
    guess: createMemo(() => {
      const { text } = draft[0]()
      return mode.choice() === 'auto' && text.trim() && !/^\/[\w-]*(\s|$)/.test(text)
        ? route(text)
        : undefined
    }),
    canSend,
    modeFor: (text) => resolveChoice(mode.choice(), mode.quick(), text),
    send,
    switchAndSend,
    build: (state) => switchAndSend(messageToBuild(state)),
    show: (row) => scroll?.(row),
    onShow: (listener) => void (scroll = listener),
  }
}

function resolveChoice(choice: ModeChoice, quick: boolean, text: string) {
  if (choice === 'auto') return { mode: route(text), routed: true }
  return choice === 'ask' && quick ? { mode: choice, quick } : { mode: choice }
}

export const ChatContext = createContext<Chat>()

export const useChat = (): Chat => useContext(ChatContext)
