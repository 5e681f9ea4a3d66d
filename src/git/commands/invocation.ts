import { joinPath, normalizePath, isWithin } from '../../fs/path'
import type { GitOutput } from '../../protocol/git'
import type { GitCommandLine } from '../../protocol/git-command-line'
import { quoting, relativePath, type Quote } from '../format/paths'
import type { Network } from '../remote/transport'
import type { Repository } from '../repository'

/** What a command can do, under one grant. */
export interface Session extends Network {
  /** For reading: whatever is written to it is dropped. */
  look(): Promise<Repository>
  /** All or nothing. Other writers wait, so the network stays outside it. */
  change<Result>(job: (repo: Repository) => Promise<Result>): Promise<Result>
  /** Throws what `change` would. */
  checkWritable(): void
}

/** A string is what a command that succeeded prints. */
export type Outcome = string | Partial<GitOutput>

export type LocalCommand = (repo: Repository, call: Invocation) => Promise<Outcome>

export interface Pathspec {
  matches(path: string): boolean
  /** Throws if one of the patterns matches none of the paths. */
  checkAgainst(paths: readonly string[]): void
}

/** A command line, and the folder that it was typed in. */
export class Invocation {
  readonly line: GitCommandLine
  readonly operands: readonly string[]
  readonly cwd: string
  readonly stdin: string
  readonly quote: Quote
  readonly signal: AbortSignal

  constructor(line: GitCommandLine, cwd: string, stdin: string, signal: AbortSignal) {
    this.line = line
    this.operands = line.operands
    this.cwd = this.values('-C').reduce((folder, next) => normalizePath(joinPath(folder, next)), cwd)
    this.stdin = stdin
    this.quote = quoting(!/^(false|off)$/.test(this.override('core.quotepath') ?? ''))
    this.signal = signal
  }

  has(...options: string[]): boolean {
    return options.some((option) => this.line.options.has(option))
  }

  values(option: string): string[] {
    return this.line.options.get(option) ?? []
  }

  value(option: string): string | undefined {
    return this.values(option).at(-1)
  }

  count(option: string): number | undefined {
    const value = this.value(option)
    if (value !== undefined && !/^\d+$/.test(value))
      throw new Error(`${option} expects a number, not '${value}'`)
    return value === undefined ? undefined : Number(value)
  }

  /** A setting given with `git -c`. */
  override(key: string): string | undefined {
    return this.values('-c')
      .findLast((pair) => pair.toLowerCase().startsWith(`${key}=`))
      ?.slice(key.length + 1)
  }

  /** For handing over to another command, which would take them for its own. */
  withoutOperands(): Invocation {
    const options = new Map([...this.line.options].filter(([option]) => option !== '-C'))
    return new Invocation({ ...this.line, options, operands: [] }, this.cwd, this.stdin, this.signal)
  }

  /** For a command whose operands are all paths. */
  get paths(): string[] {
    return [...this.operands, ...(this.line.paths ?? [])]
  }

  resolve(written: string): string {
    return normalizePath(joinPath(this.cwd, written))
  }

  /** A path as git prints it in this folder. */
  show(path: string): string {
    return this.quote(relativePath(path, this.cwd))
  }

  /** No pattern at all matches everything. */
  pathspec(patterns: readonly string[] = this.paths): Pathspec {
    const isLiteral = this.has('--literal-pathspecs')
    const rules = patterns.map((written) => {
      const [, magic = '', rest = ''] = isLiteral
        ? ['', '', written]
        : /^(:[!^/]|:\(exclude\))?(.*)/s.exec(written)!
      const path = magic === ':/' ? normalizePath(rest) : this.resolve(rest)
      const glob = !isLiteral && /[*?[]/.test(path) ? wildcard(path) : undefined
      const test = (candidate: string) => isWithin(candidate, path) || glob?.test(candidate) === true
      return { written, path, test, excludes: magic !== '' && magic !== ':/' }
    })
    const [wanted, unwanted] = [
      rules.filter(({ excludes }) => !excludes),
      rules.filter(({ excludes }) => excludes),
    ]
    // The Changes panel may name thousands of files.
    const exact = new Set(wanted.map(({ path }) => path))
    return {
      matches: (path) =>
        (exact.size === 0 || exact.has(path) || wanted.some(({ test }) => test(path))) &&
        !unwanted.some(({ test }) => test(path)),
      checkAgainst(paths) {
        const known = new Set(['', ...paths])
        const idle = wanted.find(({ path, test }) => !known.has(path) && !paths.some(test))
        if (idle) throw new Error(`pathspec '${idle.written}' did not match any files`)
      },
    }
  }
}

/** In a pathspec `*` crosses folders. Each star but the last takes its first match for good, so nothing backtracks. */
export function wildcard(pattern: string): RegExp {
  const [first, ...rest] = pattern.split(/\*+/).map((piece) =>
    piece.replace(/\[(!?)([\w.-]+)\]|[^\w/]/g, (token, not?: string, set?: string) => {
      if (set) return `[${not ? '^' : ''}${set}]`
      return token === '?' ? '.' : token.replace(/[$()+.[\\\]^{|}]/, '\\$&')
    }),
  )
  const last = rest.pop()
  const middle = rest.map((piece, position) => `(?=(.*?${piece}))(?:\\${position + 1})`).join('')
  return new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, 's')
}
