import { squash, type Change } from '../../fs/change'
import { isInNodeModules } from '../../fs/path'
import { plural } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import {
  describeProblems,
  isScript,
  type CodeService,
  type Problem,
  type TextEdit,
} from '../../protocol/code'
import { within } from '../time-limit'

export interface Checks {
  syntax(edits: TextEdit[], signal: AbortSignal): Promise<Problem[]>
  types(changes: Change[], signal: AbortSignal): Promise<Problem[]>
}

export interface ProjectTraits {
  isSmall: boolean
  /** Without a tsconfig.json or jsconfig.json, JavaScript has no types to check. */
  hasConfig: boolean
}

/** How long the last type check took. It outlasts a turn, as the warm language service does. */
export interface Pace {
  ms: number
}

const SMALL_PROJECT_SCRIPTS = 100
const WAIT_MS = { worthwhile: 20_000, quick: 500 }
const SHOWN = 10
const STILL_CHECKING =
  "Types are being checked in the background. Errors will come with a later edit's result; call diagnostics before you finish."

export function traitsOf(tree: Tree): ProjectTraits {
  const paths = tree.files('', isInNodeModules).map(([path]) => path)
  return {
    isSmall: paths.filter(isScript).length <= SMALL_PROJECT_SCRIPTS,
    hasConfig: paths.some((path) => /(^|\/)[jt]sconfig\.json$/.test(path)),
  }
}

/**
 * Tells one turn of the errors that its edits cause. An edit waits for types only where that is known to be
 * quick or to find something. Errors that come late are checked again with the next edit, so none is stale.
 */
export function createEditCheck(
  checks: Checks,
  traits: () => ProjectTraits,
  pace: Pace,
): CodeService['problemsCaused'] {
  /** The changes whose type errors the model has not been told. */
  let untold: Change[] = []
  let state: 'idle' | 'checking' | 'found-late' = 'idle'
  let hasWarned = false

  async function typeErrors(signal: AbortSignal): Promise<string> {
    if (state === 'checking') return ''
    const waitMs =
      state === 'found-late' || traits().isSmall
        ? WAIT_MS.worthwhile
        : pace.ms < WAIT_MS.quick
          ? WAIT_MS.quick
          : 0
    const changes = untold
    const start = performance.now()
    ;[untold, state] = [[], 'checking']
    const check = checks.types(squash(changes), signal).finally(() => {
      pace.ms = performance.now() - start
      state = 'idle'
    })
    const problems = await within(waitMs, check)
    if (problems) return report('type error', problems)

    check.then(
      (late) => {
        if (late.length > 0) [untold, state] = [[...changes, ...untold], 'found-late']
      },
      () => {},
    )
    if (hasWarned) return ''
    hasWarned = true
    return STILL_CHECKING
  }

  return async (edits, stored, signal) => {
    const isTyped = (path: string) => /\.[cm]?tsx?$/i.test(path) || (isScript(path) && traits().hasConfig)
    const typed = new Set(edits.map(({ path }) => path).filter(isTyped))
    const [problems, changes] = await Promise.all([checks.syntax(edits, signal), stored()])
    untold.push(...changes.filter(({ path }) => typed.has(path)))
    if (problems.length > 0) return report('syntax error', problems)
    return untold.length > 0 ? typeErrors(signal) : ''
  }
}

const report = (noun: string, problems: readonly Problem[]): string =>
  problems.length === 0
    ? ''
    : `Your changes caused ${plural(problems.length, noun)}:\n${describeProblems(problems, SHOWN)}`
