import type { EffectKind } from './effect'

export const MODE_NAMES = ['ask', 'plan', 'prepare', 'build', 'agent', 'assess'] as const

export type ModeName = (typeof MODE_NAMES)[number]

/** What the Mode dropdown holds. Auto is not a mode: it picks one for each message. */
export type ModeChoice = ModeName | 'auto'

/** What the workspace lets a grant do to the stored project. */
export type Rights =
  | { access: 'read' }
  /** Writes land on a copy that is thrown away with the grant. */
  | { access: 'scratch' }
  | {
      access: 'write'
      /** Files can then be created anywhere, only matching ones changed, and git not at all. */
      changeOnly?: RegExp
      /** How many of the files that were there at first may go, in all. */
      maxDeletions?: number
    }

export interface Mode {
  label: string
  /** What it can and cannot do, in one line. */
  summary: string
  rights: Rights
  /** An allow list: any other effect is refused. */
  allows: readonly EffectKind[]
  /** Under the standard profile, the effects that wait for the user. */
  asksBefore: readonly EffectKind[]
}

const SET_UP_FILES = [
  /[^/]*\.(md|mdx|markdown|toml|ini|cfg|conf|lock|lockb|properties|gradle|csproj)/,
  /(package|package-lock|npm-shrinkwrap|composer|deno|biome|[jt]sconfig[^/]*|turbo|nx)\.jsonc?/,
  /(pnpm-lock|pnpm-workspace|(docker-)?compose[^/]*|pubspec|environment)\.ya?ml/,
  /[^/]+\.config\.[^/]+/,
  /\.[^/]+/,
  /\.(github|vscode|devcontainer)\/.+\.(ya?ml|json)/,
  /go\.(mod|sum)|requirements[^/]*\.txt|pom\.xml|[^/]+\.gradle\.kts|Gemfile|Pipfile|Dockerfile|Makefile/,
  /node_modules\/.+/,
]
const setUpFiles = new RegExp(`(^|/)(${SET_UP_FILES.map((name) => name.source).join('|')})$`, 'i')

const READING = ['read', 'web', 'first-use'] as const
const RUNNING = [...READING, 'mcp-read', 'observe', 'inspect', 'run'] as const
const SETTING_UP = [...RUNNING, 'write', 'remember', 'checklist', 'irreversible'] as const
const BUILDING = [...SETTING_UP, 'git', 'mcp-write', 'delegate', 'automate', 'unknown'] as const
const CHANGES_AND_COMMANDS = ['write', 'run', 'git', 'unknown'] as const

export const MODES: Record<ModeName, Mode> = {
  ask: {
    label: 'Ask',
    summary: 'Reads and explains. Changes nothing and runs no code.',
    rights: { access: 'read' },
    allows: [...READING, 'observe', 'inspect'],
    asksBefore: [],
  },
  plan: {
    label: 'Plan',
    summary: 'Studies the code and proposes a plan. No changes, no commands.',
    rights: { access: 'read' },
    allows: [...READING, 'mcp-read', 'plan'],
    asksBefore: [],
  },
  prepare: {
    label: 'Prepare',
    summary: 'Adds files, config and dependencies. Existing source stays.',
    rights: { access: 'write', changeOnly: setUpFiles },
    allows: SETTING_UP,
    asksBefore: CHANGES_AND_COMMANDS,
  },
  build: {
    label: 'Build',
    summary: 'Edits and runs commands, asking before each one.',
    rights: { access: 'write' },
    allows: BUILDING,
    asksBefore: CHANGES_AND_COMMANDS,
  },
  agent: {
    label: 'Agent',
    summary: 'Works on its own. Asks only for what undo cannot take back.',
    rights: { access: 'write' },
    allows: BUILDING,
    asksBefore: [],
  },
  assess: {
    label: 'Assess',
    summary: 'Tests and reviews a throw-away copy. Your files stay.',
    rights: { access: 'scratch' },
    allows: [...RUNNING, 'report'],
    asksBefore: [],
  },
}

export const isReadOnly = (mode: ModeName): boolean => MODES[mode].rights.access !== 'write'

/** The most that a choice can come to: Auto never routes to more than Build. */
export const widestMode = (choice: ModeChoice): ModeName => (choice === 'auto' ? 'build' : choice)
