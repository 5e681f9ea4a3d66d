import { joinRuns, type Change } from '../fs/change'
import { isInNodeModules } from '../fs/path'
import type { ChangeSet } from '../storage/database'
import { GIT_DIR } from './volumes'

/** The net change that a turn's change sets made to working files. What it committed is not in it. */
export function receiptOf(changeSets: readonly ChangeSet[]): Change[] {
  const changes = changeSets.flatMap(({ volumes }) =>
    Object.entries(volumes).flatMap(([name, inVolume]) => (name === GIT_DIR ? [] : inVolume)),
  )
  return joinRuns(changes.filter(({ path }) => !isInNodeModules(path)))
}
