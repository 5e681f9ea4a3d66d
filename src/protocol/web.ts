import * as z from 'zod/mini'
import { defineSetting, type Settings } from './setting'

export const TAVILY_URL = 'https://api.tavily.com'

/** A server with Tavily's API. The key is stored with its address, so it can go nowhere else. */
export const searchServiceSetting = defineSetting({
  name: 'search-service',
  scope: 'device',
  secret: true,
  schema: z.optional(z.object({ url: z.url({ protocol: /^https?$/ }), key: z.string() })),
})

/** The origins on the user's own machine or network whose pages the agent may read. */
export const localOriginsSetting = defineSetting({
  name: 'local-origins',
  scope: 'device',
  schema: z.prefault(z.array(z.string()), []),
})

export interface SearchService {
  url: string
  key: string
}

export interface WebSettings {
  search: SearchService | undefined
  localOrigins: readonly string[]
}

export const webSettings = (settings: Settings): WebSettings => ({
  search: settings.get(searchServiceSetting),
  localOrigins: settings.get(localOriginsSetting),
})

export interface SearchResult {
  title: string
  url: string
  content: string
}

export interface PageRequest {
  url: string
  /** The search service that is asked for the page if the browser cannot read it. */
  fallback: SearchService | undefined
}

interface PagePart {
  text: string
  /** Of the whole page. */
  length: number
}

/** The `web` service. */
export interface WebService {
  /** Throws if the address is refused. `through` is the host of the search service, if it may be used. */
  check(url: string): { url: string; through: string | undefined }
  read(url: string, offset: number, length: number): Promise<PagePart>
}

/** The `web-search` service. */
export interface WebSearchService {
  endpoint(): string
  search(query: string): Promise<SearchResult[]>
}

/** One turn's worker. A page can be made to take for ever to parse. */
export interface WebWorker {
  read(page: PageRequest, offset: number, length: number, onContact: (url: string) => void): Promise<PagePart>
  search(service: SearchService, query: string): Promise<SearchResult[]>
}
