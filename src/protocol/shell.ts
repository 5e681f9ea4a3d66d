import * as z from 'zod/mini'
import { PROJECT_ROOT, type Invocation, type OnOutput } from './engine'
import { defineSetting } from './setting'

export type EngineName = 'webcontainer' | 'embedded'

export type EngineStatus =
  /** Nothing has needed Node yet. */
  | { state: 'untried' }
  | { state: 'booting' }
  | { state: 'webcontainer' }
  /** `why` is a few words on why WebContainer is not in use. */
  | { state: 'embedded'; why: string }

export const engineSetting = defineSetting({
  name: 'engine',
  scope: 'device',
  schema: z.prefault(z.enum(['auto', 'embedded']), 'auto'),
})

export const webContainerKeySetting = defineSetting({
  name: 'webcontainer-key',
  scope: 'device',
  schema: z.prefault(z.string(), ''),
  secret: true,
})

/** Commands can hold tokens, so this is kept as carefully as a key. */
export const commandHistorySetting = defineSetting({
  name: 'command-history',
  scope: 'project',
  schema: z.prefault(z.array(z.string()), []),
  secret: true,
})

export const screenReaderSetting = defineSetting({
  name: 'terminal-screen-reader',
  scope: 'device',
  schema: z.prefault(z.boolean(), false),
})

export const WEBCONTAINER_FIRST_USE = {
  kind: 'first-use',
  key: 'webcontainer',
  what: 'run code in WebContainer, where it has an open network and can read secret files such as .env',
} as const

/** The exit code of a command that was stopped. */
export const INTERRUPTED = 130

/** What lasts from one command to the next. It is plain data, so it outlives a terminated worker. */
export interface Session {
  cwd: string
  /** All count as exported, since just-bash forgets which are when one command starts another. */
  variables: Record<string, string>
  lastExitCode: number
  /** The files under /tmp. */
  temp: Record<string, Uint8Array>
}

export const newSession = (variables: Record<string, string> = {}): Session => ({
  cwd: PROJECT_ROOT,
  variables: { HOME: PROJECT_ROOT, ...variables },
  lastExitCode: 0,
  temp: {},
})

/** What the parse of a command shows. */
export interface Judgement {
  /** Whether every part of it, apart from git, is known only to read. */
  readOnly: boolean
  /** The arguments of each git command in it. */
  git: string[][]
  usesNode: boolean
  /** Whether it has an npm command that may contact the registry. */
  installs: boolean
}

export interface Script {
  command: string
  session: Session
  /** Set where a person reads the output. */
  columns?: number
  /** The irreversible git effects that the user has agreed to for this command. */
  approved?: string[]
  /** The keys of the first uses, such as of a host, that the user has agreed to. Their own commands need none. */
  agreed?: string[]
}

export interface ScriptResult {
  exitCode: number
  session: Session
}

/** The shell worker. It runs one script at a time, and is stopped by being terminated. */
export interface ShellApi {
  judge(command: string): Judgement
  commandNames(): string[]
  /** `access` is a grant's port, and `host` serves a `ShellHost`. */
  run(
    script: Script,
    access: MessagePort,
    host: MessagePort,
    onOutput: (text: string) => void,
  ): Promise<ScriptResult>
}

export interface JobInfo {
  id: number
  command: string
  /** Undefined while it runs. */
  exitCode?: number
}

/** The main thread, as one script sees it. */
export interface ShellHost {
  /** Throws if this script may run no code. */
  engine(): Promise<EngineName>
  runProgram(invocation: Invocation, onOutput: OnOutput, signal: AbortSignal): Promise<number>
  registryHost(): string
  testsFailed(): void
  startJob(command: string, session: Session): number
  jobs(): JobInfo[]
  /** False if no such job is running. */
  killJob(id: number): boolean
}

export interface CommandRequest {
  command: string
  /** Runs it on a read grant, with no engine. */
  readOnly?: boolean
  approved?: string[]
  /** The keys of the first uses that the call declared, and so the user has agreed to. */
  declared?: string[]
  /** Runs it from the project's root with these variables, apart from the turn's own session. */
  fresh?: Record<string, string>
  /** Runs it in this subagent's own folder and variables. */
  subagent?: string
  timeoutSeconds: number
  /** How many characters of output to return, taken from both ends. */
  keep: number
}

export interface CommandOutcome {
  exitCode: number
  /** `mode`: the user switched to one with fewer rights. */
  ended: 'exit' | 'timeout' | 'mode'
  /** Without colours. */
  output: string
  cwd: string
}

/** The `shell` service of a turn. */
export interface ShellService {
  judge(command: string, signal: AbortSignal): Promise<Judgement>
  /** The engine that this turn's code would run in. */
  engine(): Promise<EngineName>
  /** Where the embedded engine installs from. */
  registryHost(): string
  run(request: CommandRequest, onOutput: (text: string) => void, signal: AbortSignal): Promise<CommandOutcome>
  /** What a background job has printed since it was last read. */
  readJob(id: number): Promise<JobInfo & { output: string }>
  /** The end of what the user's terminals show. */
  readTerminals(): Promise<string>
}

/** One tab of the user's terminal. */
export interface TerminalShell {
  cwd(): string
  commandNames(): Promise<string[]>
  /** Resolves with the exit code. Output goes to the listener that the shell was opened with. */
  run(command: string, screen: Screen, signal: AbortSignal): Promise<number>
  /** Stops its background jobs. */
  close(): void
}

export interface Screen {
  columns: number
  rows: number
  /** For a program that reads the keyboard. Returns a function that ends the subscription. */
  onKeys(listener: (keys: string) => void): () => void
}
