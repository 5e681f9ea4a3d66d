import { Buffer } from 'buffer'
import type { Command, ExecResult, ResolvedCommandContext } from 'just-bash/browser'
import type { FirstUse } from '../../../protocol/first-use'
import type { Access } from '../../../protocol/files'
import type { Remote } from '../../../protocol/rpc'
import type { Script, Session, ShellHost } from '../../../protocol/shell'
import type { ProjectFs } from '../project-fs'
import { ON_SCREEN } from '../rewrite'
import type { SearchCache } from '../search'

/** What our own commands have beyond what just-bash gives them. */
export interface ShellContext {
  script: Script
  access: Access
  host: Remote<ShellHost>
  project: ProjectFs
  search: SearchCache
  show(text: string): void
  temp(): Promise<Session['temp']>
  /** Runs a job that starts a script. If that script's output is on the screen, it streams. */
  nested(onScreen: boolean, job: () => Promise<ExecResult>): Promise<ExecResult>
  add(command: Command): void
}

export type Call = ResolvedCommandContext

export const printed = (stdout: string, exitCode = 0): ExecResult => ({ stdout, stderr: '', exitCode })

export const failed = (message: string, exitCode = 1): ExecResult => ({
  stdout: '',
  stderr: `${message}\n`,
  exitCode,
})

/** Stops a request that the parse of the command did not show, so that nobody was asked about it. */
export function refuseUnasked(needed: FirstUse[], { agreed }: Script): ExecResult | undefined {
  const unasked = agreed && needed.find(({ key }) => !agreed.includes(key))
  if (!unasked) return undefined
  return failed(
    `This would ${unasked.what}, which the user must approve. Run it as a plain command of its own.`,
  )
}

export const isOnScreen = (name: string, call: Call): boolean => call.env.get(ON_SCREEN) === name

/** just-bash keeps a pipe's bytes in a string, one to a character. */
export const stdinOf = (call: Call): string =>
  Buffer.from(call.stdin as unknown as string, 'latin1').toString()

const SHELLS_OWN = /^(\W|\d|_$|BASH|(IFS|OPTIND|SHELLOPTS|OSTYPE|MACHTYPE|HOSTTYPE)$)/

export const environmentOf = (call: Call): Record<string, string> =>
  Object.fromEntries([...call.env.entries()].filter(([name]) => name !== ON_SCREEN && !SHELLS_OWN.test(name)))
