import { PROJECT_ROOT, type Invocation, type OnOutput } from './engine'

export interface ConsoleEntry {
  /** `build` is a page that could not be compiled; `uncaught` is an exception that nothing handled. */
  level: 'log' | 'warn' | 'error' | 'uncaught' | 'build'
  text: string
  /** How many times in a row. */
  count: number
}

export const isFailure = ({ level }: ConsoleEntry): boolean => level !== 'log' && level !== 'warn'

export interface PreviewState {
  /** `empty` is a project with no HTML file; `stuck` is a page that has stopped answering. */
  status: 'stopped' | 'loading' | 'running' | 'stuck' | 'empty'
  /** A path with its query and fragment, such as `/about.html?tab=2`. */
  address: string
  /** Since the page last loaded. */
  entries: readonly ConsoleEntry[]
}

export type PageAction =
  | { action: 'snapshot' }
  | { action: 'click'; target: string }
  | { action: 'type'; target: string; text: string }

/** What the agent's tools reach. Both answer with text for the model. */
export interface PreviewService {
  readConsole(): string
  drive(action: PageAction, address: string | undefined, signal: AbortSignal): string
}

export const PREVIEW_SERVICE = 'preview'

/** Something that a page loads. Wherever `id` occurs in the page or in a later resource, its URL belongs. */
export interface Resource {
  id: string
  /** What stack traces call it. */
  name: string
  type: string
  content: string | Blob
}

export interface Page {
  html: string
  resources: Resource[]
  /** A script that defines the packages which the page imports, and runs none of them yet. */
  dependencies: string
}

export type Compiled =
  { kind: 'page'; page: Page; warnings: string[] } | { kind: 'failed'; errors: string[] } | { kind: 'empty' }

/** A project's pages as one grant shows them. Addresses start with a slash. */
export interface SiteApi {
  /** `folder` is where `vite` was run, if it was. */
  compile(address: string, folder: string | undefined): Promise<Compiled>
  /** Whether a file that the last page was made from, or has asked for, has changed since. */
  isStale(): Promise<boolean>
  /** A file that a running page asks for. A script gets its loop guards. */
  file(address: string, as: 'script' | 'data'): Promise<Blob | undefined>
  /** A stack trace with its positions moved from the bundle to the source. */
  locate(trace: string): string
  /** Whether anything from a secret file has gone into a page. */
  usedSecrets(): boolean
}

/** The project's path for where a command runs. */
export const folderOf = (cwd: string): string => cwd.slice(PROJECT_ROOT.length + 1)

/** The preview's worker. It compiles a project's code, and never runs it. */
export interface PreviewApi {
  /** A port that serves a `SiteApi`. Closing it closes `access`. */
  open(access: MessagePort): MessagePort
  /** `vite`, or `vite build`. */
  vite(invocation: Invocation, access: MessagePort, onOutput: OnOutput): Promise<number>
}
