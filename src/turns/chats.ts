import { onCleanup } from 'solid-js'
import type { ChatInfo } from '../chat/entry'
import { widestMode } from '../modes/table'
import type { Chats } from '../protocol/conversation'
import { createFact } from '../protocol/fact'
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
  const followers = new BroadcastChannel(`chats:${project}`)
  const first = conversationOf(newChat())
  const [list, setList] = createFact<readonly ChatInfo[]>([])
  const [loaded, setLoaded] = createFact<readonly OwnedConversation[]>([first])
  const [current, setCurrent] = createFact(first)
  const loading = new Map([[first.info().id, Promise.resolve(first)]])
  let warming: Promise<unknown> | undefined

  function newChat({
    copy = MAIN_COPY,
    thread = 'code',
    title = UNTITLED,
  }: Partial<ChatInfo> = {}): ChatInfo {
    return { id: crypto.randomUUID(), project, copy, thread, title, updatedAt: Date.now() }
  }

  function conversationOf(info: ChatInfo): OwnedConversation {
    return createConversation(environment, info, async (changed) => {
      await saveChat(db, changed)
      const others = list().filter(({ id }) => id !== changed.id)
      setList([changed, ...others].sort((a, b) => b.updatedAt - a.updatedAt))
      followers.postMessage('changed')
    })
  }

  function adopt(info: ChatInfo): OwnedConversation {
    const conversation = conversationOf(info)
    setLoaded([...loaded(), conversation])
    return conversation
  }

  function start(options?: Partial<ChatInfo>): OwnedConversation {
    const conversation = adopt(newChat(options))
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
  onCleanup(writable.watch((isWritable) => void (isWritable ? refresh() : interrupt())))
  onCleanup(
    mode.choice.watch((to, from) => {
      // A marker that cannot be stored is no reason to refuse a switch.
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
      setLoaded(loaded().filter((conversation) => conversation.info().id !== id))
      setList(list().filter((chat) => chat.id !== id))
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
