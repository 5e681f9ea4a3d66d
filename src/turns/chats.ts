import { createEffect, createSignal, on, onCleanup } from 'solid-js'
import type { ChatInfo } from '../chat/entry'
import { widestMode } from '../modes/table'
import type { Chats } from '../protocol/conversation'
import { seesSecretsSetting } from '../protocol/settings'
import { MAIN_COPY } from '../protocol/workspace'
import { deleteChat, listChats, saveChat } from '../storage/chats'
import { UNTITLED } from './chat-log'
import { createConversation, type OwnedConversation } from './conversation'
import type { Environment } from './environment'
import { RunningTurn } from './running-turn'
import { modelsFor, specFor } from './spec'

export interface OwnedChats extends Chats {
  /** Settles when the last chat is on screen. */
  ready: Promise<void>
  /** Ends every running turn, because something that they run on has gone. */
  interrupt(): Promise<void>
}

/** Needs a Solid owner that lasts as long as the project is open. */
export function createChats(environment: Environment): OwnedChats {
  const { db, project, workspace, agents, settings, mode, writable } = environment
  const [list, setList] = createSignal<readonly ChatInfo[]>([])
  const [loaded, setLoaded] = createSignal<readonly OwnedConversation[]>([])
  const loading = new Map<string, Promise<OwnedConversation>>()
  const followers = new BroadcastChannel(`chats:${project}`)
  const [current, setCurrent] = createSignal(start())
  let warming: Promise<unknown> | undefined

  function adopt(info: ChatInfo): OwnedConversation {
    const conversation = createConversation(environment, info, async (changed) => {
      await saveChat(db, changed)
      setList((all) =>
        [changed, ...all.filter(({ id }) => id !== changed.id)].sort((a, b) => b.updatedAt - a.updatedAt),
      )
      followers.postMessage('changed')
    })
    setLoaded((all) => [...all, conversation])
    return conversation
  }

  function start(options: Partial<ChatInfo> = {}): OwnedConversation {
    const { copy = MAIN_COPY, thread = 'code', title = UNTITLED } = options
    const conversation = adopt({
      id: crypto.randomUUID(),
      project,
      copy,
      thread,
      title,
      updatedAt: Date.now(),
    })
    loading.set(conversation.info().id, Promise.resolve(conversation))
    return conversation
  }

  async function open(id: string): Promise<OwnedConversation> {
    if (!loading.has(id)) {
      const info = list().find((chat) => chat.id === id)
      if (!info) throw new Error('That chat has been deleted.')
      const conversation = adopt(info)
      loading.set(
        id,
        conversation.load().then(() => conversation),
      )
    }
    return loading.get(id)!
  }

  async function showLatest(): Promise<void> {
    const latest = list().find(({ thread }) => thread === 'code')
    setCurrent(latest ? await open(latest.id) : start())
  }

  async function refresh(): Promise<void> {
    const stored = setList(await listChats(db, project))
    const recordOf = (conversation: OwnedConversation) =>
      stored.find(({ id }) => id === conversation.info().id)
    await Promise.all(loaded().map((conversation) => conversation.load(recordOf(conversation))))
  }

  async function interrupt(): Promise<void> {
    await Promise.all(loaded().map((conversation) => conversation.interrupt()))
  }

  async function warmUp(): Promise<void> {
    const id = crypto.randomUUID()
    const seesSecrets = settings.get(seesSecretsSetting)
    const port = await workspace.grant({
      id,
      project,
      copy: MAIN_COPY,
      rights: { access: 'read' },
      seesSecrets,
    })
    const models = modelsFor(environment, widestMode(mode.choice()))
    await agents
      .any()
      .api.warmUp(port, models)
      .finally(() => workspace.revoke(id))
  }

  async function followOtherTab(): Promise<void> {
    await refresh()
    if (current().log().length === 0) await showLatest()
  }

  followers.addEventListener('message', () => void followOtherTab())
  onCleanup(() => followers.close())
  createEffect(on(writable, (isWritable) => void (isWritable ? refresh() : interrupt()), { defer: true }))
  let lastChoice = mode.choice()
  createEffect(
    on(mode.choice, (to) => {
      const from = lastChoice
      lastChoice = to
      // A marker that cannot be stored is no reason to refuse a switch.
      if (from !== to)
        current()
          .append({ type: 'mode', from, to })
          .catch(() => {})
    }),
  )

  return {
    ready: refresh().then(showLatest),
    interrupt,
    list,
    current,
    open,
    running: () => loaded().filter((conversation) => conversation.turn()),
    select: async (id) => void setCurrent(await open(id)),
    rename: async (id, title) => (await open(id)).setTitle(title),

    create({ background, ...options } = {}) {
      const conversation = start(options)
      return background ? conversation : setCurrent(conversation)
    },

    async remove(id) {
      if (!writable()) throw new Error('This project is open in another tab. Take it over to delete a chat.')
      await (await loading.get(id))?.interrupt()
      await deleteChat(db, id)
      loading.delete(id)
      setLoaded((all) => all.filter((conversation) => conversation.info().id !== id))
      setList((all) => all.filter((chat) => chat.id !== id))
      followers.postMessage('changed')
      if (current().info().id === id) await showLatest()
    },

    // Only a head start: the turn itself reports whatever is wrong.
    warmUp: () =>
      void (warming ??= warmUp()
        .catch(() => {})
        .finally(() => (warming = undefined))),

    catalogue() {
      const chat = current().info()
      const spec = specFor(environment, chat, 'ask', [])
      return RunningTurn.lend(environment, chat, (host) => agents.any().api.catalogue(spec, host))
    },
  }
}
