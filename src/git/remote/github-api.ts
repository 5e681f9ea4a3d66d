import * as z from 'zod/mini'
import { notFound, refusal, send, withoutToken, type Connection } from './connection'

const id = z.string().check(z.regex(/^[0-9a-f]{40}$/))

export const shaSchema = z.object({ sha: id })

export const refSchema = z.object({ object: shaSchema })

const personSchema = z.object({ name: z.string(), email: z.string(), date: z.string() })

export const commitSchema = z.object({
  sha: id,
  tree: shaSchema,
  parents: z.array(shaSchema),
  author: personSchema,
  committer: personSchema,
  message: z.string(),
  verification: z.optional(z.object({ payload: z.nullish(z.string()), signature: z.nullish(z.string()) })),
})

export type ApiCommit = z.infer<typeof commitSchema>

export const treeSchema = z.object({
  truncated: z.boolean(),
  tree: z.array(z.object({ path: z.string(), mode: z.string(), sha: id })),
})

/** The REST API of one repository. */
export interface GitHubApi {
  /** As in `owner/name`. */
  slug: string
  /** With a body it is a POST, unless `method` says otherwise. */
  call<Result>(path: string, schema: z.ZodMiniType<Result>, body?: object, method?: string): Promise<Result>
  /** Undefined if the branch does not exist. */
  tipOf(branch: string): Promise<string | undefined>
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/')

export function gitHubApi(connection: Connection): GitHubApi {
  const { url, endpoint, token } = connection
  const slug = /^\/([^/]+\/[^/]+?)(?:\.git)?$/.exec(url.pathname)?.[1]
  if (!slug) throw new Error(`A GitHub address looks like ${url.origin}/owner/name.`)

  const request = (path: string, body?: object, method = body ? 'POST' : 'GET') =>
    send(connection, `${endpoint}/repos/${slug}${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        Accept: 'application/vnd.github+json',
        ...(body && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token.split(':').at(-1)}` }),
      },
    })

  async function read<Result>(response: Response, schema: z.ZodMiniType<Result>): Promise<Result> {
    const json: unknown = await response.json().catch(() => undefined)
    if (!response.ok)
      throw failure(
        connection,
        response,
        z.object({ message: z.string() }).safeParse(json).data?.message ?? '',
      )
    const parsed = schema.safeParse(json)
    if (!parsed.success) throw new Error(`${new URL(endpoint).host} does not answer like GitHub's API.`)
    return parsed.data
  }

  return {
    slug,
    call: async (path, schema, body, method) => read(await request(path, body, method), schema),
    async tipOf(branch) {
      const response = await request(`/git/ref/heads/${encodePath(branch)}`)
      // 409 is the answer of an empty repository.
      return response.status === 404 || response.status === 409
        ? undefined
        : (await read(response, refSchema)).object.sha
    },
  }
}

function failure(connection: Connection, { status, headers }: Response, message: string): Error {
  if (status === 429 || (status === 403 && /rate limit/i.test(message))) {
    const reset = Number(headers.get('x-ratelimit-reset')) * 1000
    const wait =
      headers.get('x-ratelimit-remaining') === '0'
        ? `after ${new Date(reset).toLocaleTimeString()}`
        : 'in a minute'
    return new Error(
      `GitHub's rate limit is used up. Try again ${wait}, or ${connection.token ? 'use a proxy' : 'add a token'}.`,
    )
  }
  if (status === 401 || status === 403) return refusal(connection)
  if (status === 404) return notFound(connection)
  if (status === 409)
    return new Error(
      "GitHub's API cannot write to an empty repository. Give it a first commit on GitHub, or use a proxy.",
    )
  return new Error(`GitHub answered with HTTP ${status}: ${withoutToken(connection, message)}`)
}
