import { createEffect, createMemo, createSignal, untrack, type Signal } from 'solid-js'
import type { Image } from '../../../chat/entry'
import type { Conversation } from '../../../protocol/conversation'

export interface Draft {
  text: string
  images: Image[]
}

export const EMPTY_DRAFT: Draft = { text: '', images: [] }

/** By chat. An empty chat is in no list to come back from, so its draft is kept by project, for the next one. */
const drafts = new Map<string, Signal<Draft>>()

/** What has been typed in a chat and not sent. It lasts for the page load. */
export function draftOf(conversation: Conversation): Signal<Draft> {
  const { id, project } = untrack(conversation.info)
  const key = createMemo(() => (conversation.log().length > 0 ? id : project))
  const draft = drafts.get(untrack(key)) ?? createSignal(EMPTY_DRAFT)
  createEffect(key, (now, before) => {
    if (before) drafts.delete(before)
    drafts.set(now, draft)
  })
  return draft
}

/** Adds to a draft without losing what it holds. */
export const joinDrafts = (first: Draft, second: Draft): Draft => ({
  text: [first.text, second.text].filter(Boolean).join('\n\n'),
  images: [...first.images, ...second.images],
})
