import * as z from 'zod/mini'
import type { SearchResult, SearchService } from '../../protocol/web'

const RESULTS = 6

const found = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), content: z.string() })),
})

const extracted = z.object({
  results: z.array(z.object({ raw_content: z.string() })),
  failed_results: z.optional(z.array(z.object({ error: z.string() }))),
})

const failure = z.object({ detail: z.object({ error: z.string() }) })

export async function searchWeb(service: SearchService, query: string): Promise<SearchResult[]> {
  return (await post(service, 'search', { query, max_results: RESULTS }, found)).results
}

export async function extractPage(service: SearchService, url: string): Promise<string> {
  const { results, failed_results } = await post(service, 'extract', { urls: [url] }, extracted)
  if (results[0]) return results[0].raw_content
  throw new Error(
    `The search service could not read ${url} either. ${failed_results?.[0]?.error ?? ''}`.trim(),
  )
}

async function post<Answer>(
  { url, key }: SearchService,
  path: string,
  body: object,
  schema: z.ZodMiniType<Answer>,
) {
  const response = await fetch(`${url}/${path}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
    redirect: 'error',
    referrerPolicy: 'no-referrer',
  }).catch((cause: unknown) => {
    throw new Error(`The search service at ${url} cannot be reached, or does not allow browsers (CORS).`, {
      cause,
    })
  })
  const answer: unknown = await response.json().catch(() => undefined)
  if (response.status === 401)
    throw new Error('The search service rejected its key. It is in Settings, under Web.')
  if (!response.ok) {
    const detail = failure.safeParse(answer).data?.detail.error ?? ''
    throw new Error(`The search service answered ${response.status}. ${detail}`.trim())
  }
  const parsed = schema.safeParse(answer)
  if (!parsed.success) throw new Error(`${url} did not answer as Tavily's API does.`)
  return parsed.data
}
