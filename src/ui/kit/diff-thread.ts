import type { Change, DiffConfig } from '@codemirror/merge'
import { reconnecting } from '../../protocol/rpc'
import { DisposableThread } from '../../protocol/thread'
import type { pagedDiff, pagedHunks } from './diff-rows'

interface DiffApi {
  pagedDiff: typeof pagedDiff
  pagedHunks: typeof pagedHunks
  characterDiff(
    before: string,
    after: string,
    limits: DiffConfig,
  ): Pick<Change, 'fromA' | 'toA' | 'fromB' | 'toB'>[]
}

const thread = new DisposableThread<DiffApi>(
  () => new Worker(new URL('../../../workers/diff.ts', import.meta.url), { type: 'module' }),
)

/** Comparing two texts can take far longer than a frame, so the page never does it itself. */
export const diffs = reconnecting<DiffApi>(() => thread.run(async (api) => api))
