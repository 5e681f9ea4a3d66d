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
