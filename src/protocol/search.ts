import type { Access } from './files'
import type { Remote } from './rpc'
import { DisposableThread } from './thread'

export interface GrepQuery {
  /** The source of a JavaScript regular expression, matched against one line at a time. */
  pattern: string
  ignoreCase?: boolean
  /** A file or folder. What `.gitignore` lists is skipped, unless this names it. */
  path?: string
  glob?: string
  /** Lines to show on each side of a match. */
  context?: number
  /** How many matching lines to return. */
  limit: number
}

export interface GrepLine {
  path: string
  /** From 1. */
  line: number
  /** Clipped around the match, if the line is long. */
  text: string
  /** Where in `text` the first match is. A line of context has none. */
  match?: { start: number; end: number }
}

export interface GrepResult {
  lines: GrepLine[]
  /** True if there were more matches than the limit. */
  more: boolean
}

/** Patterns can run for ever, so these run on a thread that an abort, or ten seconds, terminates. */
export interface TextSearch {
  grep(query: GrepQuery, signal: AbortSignal): Promise<GrepResult>
  /** The paths that match, sorted, without those that `.gitignore` lists. */
  glob(pattern: string, signal: AbortSignal): Promise<string[]>
}

export interface SearchWorker {
  /** From now on, searches what this grant sees. */
  follow(access: MessagePort): void
  /** Reads the files ahead of the first search. */
  preload(): Promise<void>
  grep(query: GrepQuery): Promise<GrepResult>
  glob(pattern: string): Promise<string[]>
}

const TIME_LIMIT_MS = 10_000

/** One search thread that keeps the files it has read, whichever grant it serves next. */
export class SearchThread {
  private readonly thread: DisposableThread<SearchWorker>
  private following: { worker: unknown; access: Access; ready: Promise<void> } | undefined

  constructor(start: () => Worker) {
    this.thread = new DisposableThread(start)
  }

  over(access: Access): TextSearch {
    const timed = async <Result>(job: Job<Result>, signal: AbortSignal) => {
      const timeout = AbortSignal.timeout(TIME_LIMIT_MS)
      try {
        return await this.run(access, job, AbortSignal.any([signal, timeout]))
      } catch (error) {
        if (!timeout.aborted) throw error
        const advice =
          'Simplify the pattern (nested repeats such as (a+)+ can run for ever) or narrow the path.'
        throw new Error(`The search was stopped after ${TIME_LIMIT_MS / 1000} seconds. ${advice}`, {
          cause: error,
        })
      }
    }
    return {
      grep: (query, signal) => timed((worker) => worker.grep(query), signal),
      glob: (pattern, signal) => timed((worker) => worker.glob(pattern), signal),
    }
  }

  preload(access: Access): Promise<void> {
    return this.run(access, (worker) => worker.preload())
  }

  dispose(): void {
    this.thread.dispose()
  }

  private run<Result>(access: Access, job: Job<Result>, signal?: AbortSignal): Promise<Result> {
    return this.thread.run(async (worker) => {
      if (this.following?.worker !== worker || this.following.access !== access) {
        this.following = { worker, access, ready: access.share().then((port) => worker.follow(port)) }
      }
      await this.following.ready
      return job(worker)
    }, signal)
  }
}

type Job<Result> = (worker: Remote<SearchWorker>) => Promise<Result>
