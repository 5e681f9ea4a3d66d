import { readAtMost } from '../../fs/read-at-most'
import type { PageRequest, WebWorker } from '../../protocol/web'
import { decodePage } from './charset'
import { readableText } from './readable'
import { extractPage, searchWeb } from './tavily'

const MAX_PAGE_BYTES = 5 * 1024 * 1024

const HTML = /^(text\/html|application\/xhtml\+xml)/i
const TEXT = /^$|^text\/|^application\/([\w.-]+\+)?(json|xml|javascript|typescript|x-yaml|yaml|toml)\b/i

export function createWebWorker(): WebWorker {
  // Later parts come from the text that the first came from, so that they fit together.
  const pages = new Map<string, string>()
  return {
    search: searchWeb,
    async read(page, offset, length, onContact) {
      const text = (offset > 0 && pages.get(page.url)) || (await pageText(page, onContact))
      if (text.length > length) pages.set(page.url, text)
      return { text: text.slice(offset, offset + length).toWellFormed(), length: text.length }
    },
  }
}

async function pageText({ url, fallback }: PageRequest, onContact: (url: string) => void): Promise<string> {
  onContact(url)
  const direct = await readDirectly(url)
  if ('text' in direct) return direct.text
  if (!fallback) throw new Error(`${url} ${direct.obstacle}`)
  onContact(fallback.url)
  return extractPage(fallback, url)
}

async function readDirectly(url: string): Promise<{ text: string } | { obstacle: string }> {
  // A browser hides where a redirect leads until it has gone there, which is too late to refuse or to ask.
  const response = await fetch(url, {
    redirect: 'manual',
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
  }).catch(() => undefined)
  if (!response) {
    return {
      obstacle:
        'cannot be reached, or does not let browsers read it (CORS). A public page can be read once the user sets a search key in Settings, under Web.',
    }
  }
  if (response.type === 'opaqueredirect') {
    return {
      obstacle:
        'redirects, and a redirect is not followed. Try its final address, such as one with https or a last slash.',
    }
  }
  const type = response.headers.get('Content-Type') ?? ''
  if (!response.ok || !(HTML.test(type) || TEXT.test(type))) {
    await response.body?.cancel()
    if (response.ok) return { obstacle: `is not text: its type is ${type}.` }
    throw new Error(`${url} answered ${response.status}.`)
  }
  const bytes = await readAtMost(response.body ?? new Blob().stream(), MAX_PAGE_BYTES, url)
  const text = decodePage(bytes, type)
  return { text: HTML.test(type) ? readableText(text, url) : text }
}
