import { createSignal, onCleanup, type Signal } from 'solid-js'
import type { Image } from '../../../chat/entry'
import type { Conversation } from '../../../protocol/conversation'

export interface Draft {
  text: string
  images: Image[]
}

export const EMPTY_DRAFT: Draft = { text: '', images: [] }

const drafts = new Map<string, Signal<Draft>>()

/** What has been typed in a chat and not sent. It lasts for the page load. */
export function draftOf(conversation: Conversation): Signal<Draft> {
  const { id, project } = conversation.info()
  if (!drafts.has(id)) {
    const leftBehind = conversation.log().length === 0 && drafts.get(project)
    if (leftBehind) drafts.delete(project)
    drafts.set(id, leftBehind || createSignal(EMPTY_DRAFT))
  }
  // An empty chat is in no list to come back from, so the project's next empty chat takes its draft.
  onCleanup(() => {
    if (conversation.log().length > 0) return
    drafts.set(project, drafts.get(id)!)
    drafts.delete(id)
  })
  return drafts.get(id)!
}

/** Adds to a draft without losing what it holds. */
export const joinDrafts = (first: Draft, second: Draft): Draft => ({
  text: [first.text, second.text].filter(Boolean).join('\n\n'),
  images: [...first.images, ...second.images],
})
