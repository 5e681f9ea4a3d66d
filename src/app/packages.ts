import type { RunProgram } from '../protocol/engine'
import { registrySetting, type PackagesApi } from '../protocol/packages'
import { DisposableThread } from '../protocol/thread'
import type { OpenProject } from '../ui/project-context'
import type { Platform } from './feature'

/** `npm install`, `ci`, `uninstall` and `ls`. Each run has a worker of its own, which takes its memory with it. */
export function embeddedNpm(project: OpenProject, platform: Platform): RunProgram {
  return async (invocation, access, onOutput, signal) => {
    const registry = project.settings.get(registrySetting) ?? __REGISTRY_URL__
    const thread = new DisposableThread<PackagesApi>(
      () => new Worker(new URL('../../workers/packages.ts', import.meta.url), { type: 'module' }),
    )
    let hasContacted = false
    const onContact = () => {
      if (!hasContacted) platform.contacted(registry, 'Packages')
      hasContacted = true
    }
    try {
      return await thread.run((api) => api.npm(invocation, access, registry, onOutput, onContact), signal)
    } finally {
      thread.dispose()
    }
  }
}
