/** Something that a tool call would do. Modes allow effects by kind. */
export type Effect =
  | { kind: PlainEffectKind }
  | { kind: 'write'; path: string; action: 'create' | 'change' | 'delete'; changedLines: number }
  /** A command that is known only to read. */
  | { kind: 'inspect'; command: string }
  /** A command, a test run or anything else that runs code. */
  | { kind: 'run'; command: string }
  /** A change to the repository that can be taken back, such as a commit. */
  | { kind: 'git'; command: string }
  | { kind: 'mcp-read'; name: string; trusted: boolean }
  /** Something that undo cannot take back. It asks every time. `what` completes "This will …". */
  | { kind: 'irreversible'; what: string }
  /** Asks until the user has agreed to `key`, such as `host:example.com`, for this project. */
  | { kind: 'first-use'; key: string; what: string }

type PlainEffectKind =
  /** The project's files, history, index or memory. */
  | 'read'
  /** The output of what is already running: the terminal's history, the preview's console. */
  | 'observe'
  | 'web'
  | 'mcp-write'
  | 'delegate'
  | 'remember'
  | 'checklist'
  | 'automate'
  | 'plan'
  | 'report'
  /** Whatever a tool does that has not declared its effects. */
  | 'unknown'

export type EffectKind = Effect['kind']
