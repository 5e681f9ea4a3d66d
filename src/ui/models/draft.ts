import { lacksKey, originOf, type SavedModel } from '../../protocol/model-settings'
import { presetOf } from '../../protocol/presets'

export const PRICE_FIELDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const

/** A model as it stands in the form. */
export interface Draft extends Omit<SavedModel, 'price'> {
  price: Partial<Record<(typeof PRICE_FIELDS)[number], number>>
}

export type DraftErrors = Partial<Record<'baseUrl' | 'apiKey' | 'name' | 'price', string>>

export function newDraft(provider: string, baseUrl = presetOf(provider).baseUrl): Draft {
  return { id: crypto.randomUUID(), provider, baseUrl, name: '', price: {} }
}

export const draftOf = (model: SavedModel): Draft => ({ ...model, price: { ...model.price } })

let proposed: Draft | undefined

/** Has Settings open on this, the next time that it opens. */
export function proposeDraft(draft: Draft): void {
  proposed = draft
}

export function takeProposedDraft(): Draft | undefined {
  const draft = proposed
  proposed = undefined
  return draft
}

export function modelOf({ price, ...draft }: Draft): SavedModel {
  const { input, output } = price
  return {
    ...draft,
    name: draft.name.trim(),
    // People often paste the whole endpoint from a provider's docs.
    baseUrl: draft.baseUrl.trim().replace(/(\/(chat\/completions|responses|messages))?\/*$/, ''),
    price: input === undefined || output === undefined ? undefined : { ...price, input, output },
  }
}

/** What stops a request for the list of models. */
export function serverErrors({ provider, baseUrl }: Draft, apiKey: string): DraftErrors {
  if (!originOf(baseUrl)) return { baseUrl: 'Enter a URL that starts with http:// or https://.' }
  const url = new URL(baseUrl)
  if (url.username || url.password || url.search || url.hash) {
    return { baseUrl: 'Leave out any login, query or fragment. A key belongs in its own field.' }
  }
  if (/[^ -~]/.test(apiKey)) return { apiKey: 'This has a character that no key has. Paste it again.' }
  return lacksKey({ provider, baseUrl, apiKey }) ? { apiKey: `${presetOf(provider).label} needs a key.` } : {}
}

export function draftErrors(draft: Draft, apiKey: string): DraftErrors {
  const errors = serverErrors(draft, apiKey)
  if (!draft.name.trim()) errors.name = 'Choose a model, or type its name.'
  if (!modelOf(draft).price && Object.values(draft.price).some((price) => price !== undefined)) {
    errors.price = 'A price needs both input and output.'
  }
  return errors
}
