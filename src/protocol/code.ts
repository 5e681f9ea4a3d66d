import type { Change } from '../fs/change'

/** The service named `code`. All that it tells comes from the turn's grant. */
export interface CodeService {
  /**
   * The errors that edits cause, as text to append to their result. Empty if there are none.
   * It is asked while they are being written, and `stored` resolves once they are.
   */
  problemsCaused(edits: TextEdit[], stored: () => Promise<Change[]>, signal: AbortSignal): Promise<string>
  /** The text of the PDF with this hash, page by page. */
  pdfText(hash: string, signal: AbortSignal): Promise<string>
  search(query: string): Promise<CodeMatches>
  /** `path` is a file or a folder. */
  diagnostics(path: string, signal: AbortSignal): Promise<Diagnostics>
  symbols(path: string, signal: AbortSignal): Promise<CodeSymbol[]>
  definition(symbol: NamedSymbol, signal: AbortSignal): Promise<Place[]>
  references(symbol: NamedSymbol, signal: AbortSignal): Promise<Place[]>
  hover(symbol: NamedSymbol, signal: AbortSignal): Promise<Hover | undefined>
  graph(query: GraphQuery, signal: AbortSignal): Promise<GraphEdge[]>
  /** Undefined if no file is open, or one that the grant does not hold. */
  activeEditor(): Promise<EditorFocus | undefined>
}

/** What the editor asks about the text on screen, which may not be stored yet. */
export interface EditorLanguage {
  problems(file: OpenFile): Promise<Diagnostics>
  completions(cursor: Cursor): Promise<Completion[]>
  hover(cursor: Cursor): Promise<Hover | undefined>
  definition(cursor: Cursor): Promise<Place[]>
}

/** JavaScript and TypeScript: what the language service reads. */
export const isScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path)

export const hasSyntaxCheck = (path: string): boolean =>
  isScript(path) || /\.(pyi?|go|rs|java|jsonc?|css|html?)$/i.test(path)

// Lines and columns count from 1. Offsets count UTF-16 units of a file as `plainText` gives it.

export const MAX_PARSED_BYTES = 2 * 1024 * 1024

/** A side is undefined where there is no file, or none that can be parsed. */
export interface TextEdit {
  path: string
  before?: string
  after?: string
}

export interface OpenFile {
  path: string
  text: string
}

export interface Cursor extends OpenFile {
  offset: number
}

/** Models count columns badly, so they point at a symbol by its name. */
export interface NamedSymbol {
  path: string
  name: string
  line?: number
}

export interface Place {
  path: string
  line: number
  /** That line. */
  text: string
}

export interface Hover {
  from: number
  to: number
  signature: string
  documentation: string
}

export interface Completion {
  label: string
  /** As TypeScript names it. */
  kind: string
  /** Lower comes first. */
  rank: number
}

export interface Problem {
  path: string
  line: number
  column: number
  from: number
  to: number
  message: string
}

export interface Diagnostics {
  problems: Problem[]
  /** How many files were looked at. */
  checked: number
  /** What package.json lists and node_modules lacks. Errors that follow from that are left out. */
  notInstalled: string[]
}

export function describeProblems(problems: readonly Problem[], limit: number): string {
  const lines = problems.slice(0, limit).map((it) => `${it.path}:${it.line}:${it.column} ${it.message}`)
  return [...lines, ...(problems.length > limit ? [`… and ${problems.length - limit} more`] : [])].join('\n')
}

export interface CodeSymbol {
  name: string
  kind: string
  fromLine: number
  toLine: number
  /** How many symbols it is inside. */
  depth: number
}

export interface CodeMatch {
  path: string
  /** The part of the file that matched best. */
  fromLine: number
  toLine: number
  /** What that part declares. */
  symbols: string[]
  /** Its most telling lines, numbered. */
  excerpt: string
  /** Whether it is close enough to the query to be shown unasked. */
  strong: boolean
}

export interface CodeMatches {
  /** Best first, one for each file. */
  matches: CodeMatch[]
  /** Why the ranking is less than it could be. */
  caveat?: string
}

export const describeMatch = ({ path, fromLine, toLine, symbols, excerpt }: CodeMatch): string =>
  `${path}:${fromLine}-${toLine} ${symbols.slice(0, 3).join(', ')}`.trimEnd() + `\n${excerpt}`

export interface GraphQuery {
  /** A file, a folder or the name of a package. */
  path: string
  direction: 'imports' | 'importers'
  depth: number
}

export interface GraphEdge {
  from: string
  /** A path, or for what is not a file of the project, the name that it is imported by. */
  to: string
  external: boolean
  /** How many imports away from the queried path it is, from 1. */
  distance: number
}

export interface EditorFocus {
  path: string
  selection: { fromLine: number; toLine: number; text: string }
}
