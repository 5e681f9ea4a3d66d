import * as z from 'zod/mini'
import type { EmbeddingsEndpoint } from '../../protocol/embeddings'

const TIMEOUT_MS = 60_000

const answerSchema = z.object({
  data: z.array(
    z.object({ index: z.optional(z.number()), embedding: z.array(z.number()).check(z.minLength(1)) }),
  ),
})

/** One vector for each text, in their order. */
export async function fetchEmbeddings(
  { url, model, key }: EmbeddingsEndpoint,
  input: readonly string[],
  signal?: AbortSignal,
): Promise<number[][]> {
  const { host } = new URL(url)
  const response = await fetch(`${url.replace(/\/+$/, '')}/embeddings`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, input, encoding_format: 'float' }),
    credentials: 'omit',
    // A redirect would send the code on to a host that the user never named.
    redirect: 'error',
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
  }).catch((cause: unknown) => {
    throw new Error(
      `${host} did not answer. Check that it is up and allows requests from this site (CORS).`,
      { cause },
    )
  })
  if (!response.ok) {
    // Servers quote a key that they refuse, and this message may reach the model.
    const detail = response.status === 401 ? 'Check the key.' : await response.text()
    throw new Error(
      `${host} answered ${response.status}. ${(key ? detail.replaceAll(key, '…') : detail).slice(0, 200)}`,
    )
  }
  const answer = answerSchema.safeParse(await response.json().catch(() => undefined))
  if (answer.data?.data.length !== input.length)
    throw new Error(`${host} did not answer with one embedding for each text.`)
  return answer.data.data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding)
}
