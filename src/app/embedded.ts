import type { RunProgram } from '../protocol/engine'
import { allowedHostsSetting } from '../protocol/sandbox'
import type { EmbeddedEngine } from '../runtime/node/engine'
import type { OpenProject } from '../ui/project-context'
import type { Platform } from './feature'

const KEY = 'embedded-engine'

/** The project's engine, if it has run anything. */
export const startedEngine = (platform: Platform): Promise<EmbeddedEngine> | undefined =>
  platform.shared.get(KEY) as Promise<EmbeddedEngine> | undefined

/**
 * Runs `node`, `tsx` and `vitest` in the sandbox. An abort gives the exit code 130. With `LATCH_TEST_REPORT=1`,
 * a test runner ends its output with a line of `::tests::` and the results as JSON.
 */
export function embeddedNode(project: OpenProject, platform: Platform): RunProgram {
  return async (...args) => {
    if (!startedEngine(platform)) platform.shared.set(KEY, startEngine(project))
    return (await startedEngine(platform)!).run(...args)
  }
}

async function startEngine(project: OpenProject): Promise<EmbeddedEngine> {
  const { EmbeddedEngine } = await import('../runtime/node/engine')
  return new EmbeddedEngine(
    () => new Worker(new URL('../../workers/node.ts', import.meta.url), { type: 'module' }),
    () => project.settings.get(allowedHostsSetting),
  )
}
