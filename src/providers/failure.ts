export type FailureKind =
  /** The browser got no answer that it may read. */
  | 'unreachable'
  | 'key'
  | 'missing-model'
  | 'no-tools'
  | 'overflow'
  | 'quota'
  | 'rate-limit'
  /** A server error, or a stream that broke. */
  | 'outage'
  | 'stalled'
  /** A redirect, or a web page where the API should be. */
  | 'wrong-url'
  | 'refused'

/** Why one request failed. The message is in the provider's words where it had any. */
export class Failure extends Error {
  readonly kind: FailureKind
  readonly retryAfterMs: number | undefined

  constructor(kind: FailureKind, message: string, retryAfterMs?: number) {
    super(message)
    this.kind = kind
    this.retryAfterMs = retryAfterMs
  }
}

export const cutShort = (): Failure => new Failure('outage', 'The stream ended before the reply did.')

/** What the errors of both SDKs have in common. An error in mid-stream has no status. */
export interface ApiError {
  message: string
  status?: number
  headers?: Headers
  error?: unknown
}

// Providers agree on no code for these, so the words have to tell.
const OVERFLOW =
  /exceeds? (the )?context (window|limit)|context_length_exceeded|prompt (is )?too long|input token count|maximum (prompt|context) length|reduce the length|range of input length|available context size|greater than the context length|request_too_large/i
const QUOTA = /insufficient[_ ](quota|balance|credits)|credit balance/i
const BAD_KEY =
  /(invalid|incorrect|valid|missing).{0,12}api.?key|api.?key.{0,12}(invalid|not valid|expired)|authentication_error/i
const NO_TOOLS =
  /not support (tool|function)|support tool use|(tools|tool.(use|call\w*))\W+(is |are )?not supported|tool.{0,30}requires --/i
export const NO_IMAGES =
  /image.{0,60}(not|only) supported|support (image|vision|multimodal)|unknown variant .image_url|content must be a string|required for image input/i
const NO_MODEL = /model_not_found|(unknown|invalid|valid|no such) model|model.{0,80}(not found|not exist)/i

export function classify(error: ApiError): Failure {
  const body = findBody(error.error)
  const message = typeof body.message === 'string' ? body.message : error.message
  const inStream = [body.status_code, body.code].find((code) => typeof code === 'number' && code < 600)
  const status = error.status ?? (inStream as number | undefined)
  const kind = kindOf(status, `${error.message} ${JSON.stringify(error.error ?? '')}`)
  return new Failure(kind, error.status ? `${error.status}: ${message}` : message, retryAfter(error.headers))
}

/** Anthropic nests the body under `error`, and Gemini puts that in an array. */
function findBody(value: unknown): Record<string, unknown> {
  if (Array.isArray(value)) return findBody(value[0])
  if (typeof value === 'string') return { message: value }
  if (typeof value !== 'object' || !value) return {}
  return 'error' in value ? findBody(value.error) : { ...value }
}

function kindOf(status: number | undefined, text: string): FailureKind {
  if (status === 402 || QUOTA.test(text)) return 'quota'
  // Before overflow: a limit on tokens a minute can come with the advice to shorten the prompt.
  if (status === 429) return 'rate-limit'
  if (status === 413 || OVERFLOW.test(text)) return 'overflow'
  if (status === 401 || BAD_KEY.test(text)) return 'key'
  if (NO_TOOLS.test(text)) return 'no-tools'
  if (NO_IMAGES.test(text)) return 'refused'
  if (status === 408 || (status ?? 0) >= 500) return 'outage'
  if (NO_MODEL.test(text) || (status === 404 && /model/i.test(text))) return 'missing-model'
  if (status === 404 || status === 405) return 'wrong-url'
  if (/rate_limit/.test(text)) return 'rate-limit'
  // Groq checks calls itself, and the model may well write a valid one next time.
  if (text.includes('tool_use_failed')) return 'outage'
  return status === undefined && !/invalid_(request|prompt)/.test(text) ? 'outage' : 'refused'
}

/** Readable only where the provider's CORS headers expose it. */
function retryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after')
  if (!value) return undefined
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000
  return ms > 0 ? ms : undefined
}

const WINDOW =
  /(?:maximum (?:context|prompt) length is|context (?:size|length)(?: of only| of)?[ (]+|tokens allowed \(?|length should be \[1,|n_ctx\W+|> )\s*(\d{3,})|(\d{3,}) maximum context/i

/** The size of the context window, where an overflow error names it. */
export function windowNamedIn(message: string): number | undefined {
  const match = WINDOW.exec(message.replaceAll(/(?<=\d),(?=\d{3}\b)/g, ''))
  return match ? Number(match[1] ?? match[2]) : undefined
}

/** Providers quote a key that they refuse: whole, or its two ends around a mask. */
export function withoutKey(text: string, key: string): string {
  const masked = text.replaceAll(/(?<![\w-])[\w-]*\*{3,}[\w-]+/g, '[key]')
  // A placeholder such as "x" is no secret, and taking it out would garble the message.
  return key.length < 4
    ? masked
    : masked.replaceAll(key, '[key]').replaceAll(encodeURIComponent(key), '[key]')
}
