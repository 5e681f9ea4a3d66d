import type { Effect } from '../modes/effect'
import { newHost } from './first-use'
import { parseRemoteUrl } from './git-url'

// The judge of a command and the code that runs it share this parser, so they cannot read it differently.

const DIFF =
  'p|patch s|no-patch stat? shortstat numstat summary name-only name-status U|unified= M|find-renames? no-renames diff-filter= no-color color? no-ext-diff'
const HISTORY = `${DIFF} n|max-count= skip= oneline pretty|format? abbrev-commit decorate? no-decorate date= all reverse first-parent no-merges merges author= grep= i|regexp-ignore-case after|since= before|until= graph`
const SEQUENCE = 'abort continue no-edit n|no-commit'

/** Each command's options. The last alias is the name; `=` takes a value, and `?` one that is attached. */
const OPTIONS = {
  add: 'A|all u|update f|force v|verbose',
  blame: 'L= s',
  branch:
    'a|all r|remotes l|list v|verbose show-current D d|delete M|m|move u|set-upstream-to= merged no-merged no-color',
  'cat-file': 'p t s e',
  'check-ignore': '',
  checkout: 'b= t|track detach ours theirs',
  'cherry-pick': SEQUENCE,
  clean: 'f|force d n|dry-run',
  commit: 'm|message= F|file= a|all amend no-edit allow-empty n|no-verify no-gpg-sign',
  config: 'get unset l|list local global',
  diff: `${DIFF} cached|staged exit-code include-untracked`,
  fetch: 'all p|prune t|tags depth= deepen= unshallow',
  grep: 'n|line-number i|ignore-case l|name-only|files-with-matches c|count w|word-regexp v|invert-match F|fixed-strings P|E|extended-regexp I e= cached untracked no-color',
  help: '',
  init: '',
  log: HISTORY,
  'ls-files': 'c|cached s|stage o|others m|modified d|deleted exclude-standard z',
  'ls-tree': 'r name-only',
  merge: 'abort continue no-edit no-commit ff no-ff ff-only squash m|message=',
  'merge-base': 'is-ancestor',
  mv: '',
  pull: 'ff no-ff ff-only no-rebase no-edit',
  push: 'u|set-upstream force-with-lease|f|force?',
  reflog: 'n|max-count=',
  remote: 'v|verbose',
  reset: 'soft mixed hard',
  restore: 'S|staged W|worktree s|source= ours theirs',
  'rev-list': 'count n|max-count= all reverse first-parent no-merges',
  'rev-parse': 'abbrev-ref short verify show-toplevel is-inside-work-tree is-shallow-repository',
  revert: SEQUENCE,
  rm: 'r f|force cached',
  show: HISTORY,
  stash: `${DIFF} m|message= u|include-untracked`,
  status: 's|short porcelain? b|branch u|untracked-files? ignored z',
  switch: 'c|create= t|track d|detach',
  tag: 'l|list a|annotate m|message= d|delete',
  version: '',
}

export const NO_REBASE =
  'Latch cannot rebase. Merge instead (git merge, or git pull --no-rebase), or git cherry-pick each commit onto a new branch.'

export type GitCommandName = keyof typeof OPTIONS

export const GIT_COMMANDS = Object.keys(OPTIONS) as GitCommandName[]

export interface GitCommandLine {
  name: GitCommandName
  /** Each use of an option, by its name. A flag's value is ''. */
  options: Map<string, string[]>
  /** Before `--`. */
  operands: string[]
  /** After `--`, if it was given. */
  paths: string[] | undefined
}

/** Throws on anything that is not in the table. */
export function parseGitCommand(args: readonly string[]): GitCommandLine {
  const rest = [...args]
  const options = new Map<string, string[]>()
  const note = (option: string, value = '') => options.set(option, [...(options.get(option) ?? []), value])

  while (/^(-[CcP]|--no-pager|--literal-pathspecs)$/.test(rest[0] ?? '')) {
    const word = rest.shift()!
    note(word, word === '-C' || word === '-c' ? rest.shift() : '')
  }
  const name = rest.shift()?.replace(/^--(?=version$|help$)/, '') ?? 'help'
  if (name === 'rebase' || (name === 'pull' && rest.some((word) => /^(-r|--rebase)(=|$)/.test(word))))
    throw new Error(NO_REBASE)
  if (!isCommand(name))
    throw new Error(`git ${name} is not available here. These are: ${GIT_COMMANDS.join(', ')}.`)
  const known = `${OPTIONS[name]} q|quiet`.trim().split(' ')

  /** Returns whether the option took `attached` as its value. */
  function take(written: string, attached: string | undefined): boolean {
    const isLong = written.startsWith('--')
    const alias = written.slice(isLong ? 2 : 1)
    const spec = known.find(
      (candidate) => aliasesOf(candidate).includes(alias) && isLong === alias.length > 1,
    )
    if (!spec) {
      const usage = known
        .map((each) => aliasesOf(each).at(-1)!)
        .map((each) => (each[1] ? `--${each}` : `-${each}`))
      throw new Error(`git ${name} has no option ${written} here. It has: ${usage.join(' ')}`)
    }
    const value = spec.endsWith('=') ? (attached ?? rest.shift()) : spec.endsWith('?') ? (attached ?? '') : ''
    if (value === undefined) throw new Error(`option ${written} requires a value`)
    note(aliasesOf(spec).at(-1)!, value)
    return /[=?]$/.test(spec)
  }

  const operands: string[] = []
  let takesOptions = true
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return { name, options, operands, paths: rest }
    if (!takesOptions || !/^-./.test(word)) operands.push(word)
    else if (word === '--end-of-options') takesOptions = false
    else if (/^-\d+$/.test(word)) take('--max-count', word.slice(1))
    else if (word.startsWith('--')) take(word.split('=')[0]!, /=(.*)/s.exec(word)?.[1])
    else for (let at = 1; at < word.length && !take(`-${word[at]}`, word.slice(at + 1) || undefined);) at++
  }
  return { name, options, operands, paths: undefined }
}

const isCommand = (name: string): name is GitCommandName => Object.hasOwn(OPTIONS, name)

const aliasesOf = (spec: string): string[] => spec.replace(/[=?]$/, '').split('|')

export function onlyReads({ name, options, operands }: GitCommandLine): boolean {
  const has = (...names: string[]) => names.some((option) => options.has(option))
  switch (name) {
    case 'branch':
      return (
        !has('delete', 'D', 'move', 'set-upstream-to') && (!operands[0] || has('list', 'merged', 'no-merged'))
      )
    case 'tag':
      return !has('delete') && (!operands[0] || has('list'))
    case 'stash':
      return operands[0] === 'list' || operands[0] === 'show'
    case 'remote':
      return operands[0] === undefined || operands[0] === 'get-url'
    case 'config':
      return !has('unset') && operands.length < 2
    case 'clean':
      return has('dry-run')
    default:
      return READERS.test(name)
  }
}

const READERS =
  /^(blame|cat-file|check-ignore|diff|grep|help|init|log|ls-files|ls-tree|merge-base|reflog|rev-list|rev-parse|show|status|version)$/

/** What undo cannot take back, in words that complete "This will …". */
export function irreversibleAction(line: GitCommandLine): string | undefined {
  const { name, options, operands } = line
  const named = operands.join(' ')
  if (onlyReads(line)) return undefined
  if (name === 'push') {
    return `push ${operands[1] ?? 'the current branch'} to ${operands[0] ?? 'its remote'}`
  }
  if ((name === 'branch' || name === 'tag') && (options.has('delete') || options.has('D')))
    return `delete the ${name} ${named}`
  if (name === 'reset' && options.has('hard'))
    return `discard uncommitted work and reset to ${named || 'HEAD'}`
  if (name === 'remote') return `change a remote (${named})`
  // `pop` as well: once the stash is gone, undoing the turn would remove the only copy of its changes.
  if (name === 'stash' && /^(drop|pop|clear)$/.test(operands[0] ?? ''))
    return `drop stashed changes (${named})`
  return undefined
}

/** An allow list: only a command that is known just to read has no effects. */
export function gitEffects(args: readonly string[]): Effect[] {
  const change: Effect = { kind: 'git', command: ['git', ...args].join(' ') }
  let line: GitCommandLine
  try {
    line = parseGitCommand(args)
  } catch {
    // It will fail in the same way when it is run, with a message that says what to write instead.
    return []
  }
  if (onlyReads(line)) return []
  const what = irreversibleAction(line)
  const urls = /^(remote|fetch|pull|push)$/.test(line.name) ? line.operands : []
  const hosts = urls.flatMap((url) => parseRemoteUrl(url)?.host ?? [])
  return [
    change,
    ...(what ? [{ kind: 'irreversible', what } as const] : []),
    ...hosts.map((host) => newHost(host)),
  ]
}
