import type { RunProgram } from '../protocol/engine'
import { registrySetting } from '../protocol/packages'
import { agreedSetting } from '../protocol/settings'
import { webContainerKeySetting } from '../protocol/shell'
import { Engines, type EnginesOptions } from '../runtime/engines'
import { withoutSecrets } from '../runtime/processes/redact'
import { Terminals } from '../runtime/processes/terminals'
import { turnService } from '../runtime/processes/turn-service'
import { ShellWorkers } from '../runtime/processes/workers'
import type { OpenProject } from '../ui/project-context'
import type { Platform, TurnScope } from './feature'

interface RuntimeOptions extends Pick<EnginesOptions, 'obstacle' | 'onStatus'> {
  /** Aborts when the project closes. */
  signal: AbortSignal
}

/** The shell's workers and the two engines, for the user's terminals and the agent's turns. */
export function createRuntime(project: OpenProject, platform: Platform, options: RuntimeOptions) {
  const { access, settings } = project
  const { signal } = options
  const preview = async () => (await import('./preview')).previewOf(project)
  const workers = new ShellWorkers(
    () => new Worker(new URL('../../workers/shell.ts', import.meta.url), { type: 'module' }),
  )
  signal.addEventListener('abort', () => workers.dispose())

  async function embeddedProgram(name: string | undefined): Promise<RunProgram> {
    if (name === 'npm') return (await import('./packages')).embeddedNpm(project, platform)
    if (name === 'vite') return (await preview()).vite
    return (await import('./embedded')).embeddedNode(project, platform)
  }

  const engines = new Engines({
    ...options,
    async embedded(invocation, port, onOutput, stop) {
      return (await embeddedProgram(invocation.argv[0]))(invocation, port, onOutput, stop)
    },
    async boot(onSpent) {
      const [{ bootContainer }, { containerEngine }] = await Promise.all([
        import('../runtime/webcontainer/boot'),
        import('../runtime/webcontainer/engine'),
      ])
      const key = settings.get(webContainerKeySetting)
      const container = await bootContainer(key, (url) => platform.contacted(url, 'WebContainer'))
      const onServer = (url: string | undefined) => void preview().then((it) => it.showServer(url))
      return containerEngine(container, { access, onServer, onSpent, signal })
    },
  })

  const onTestsFailed = () => (platform.shared.get('onTestsFailed') as (() => void) | undefined)?.()
  const registryHost = () => new URL(settings.get(registrySetting) ?? __REGISTRY_URL__).host
  const terminals = new Terminals({
    registryHost,
    workers,
    access,
    onTestsFailed,
    engine: () => engines.preferred(),
    prepare: () => project.desk.flush(),
  })

  const serviceFor = (turn: TurnScope) =>
    turnService(turn, {
      workers,
      engines,
      onTestsFailed,
      registryHost,
      agreed: () => settings.get(agreedSetting),
      readTerminals: async () =>
        turn.seesSecrets
          ? terminals.history()
          : withoutSecrets(terminals.history(), project.tree(), access.files),
    })

  return { engines, terminals, serviceFor }
}
