import { createSignal, lazy, onCleanup } from 'solid-js'
import { engineSetting, type EngineStatus } from '../../protocol/shell'
import { MAIN_COPY } from '../../protocol/workspace'
import { perCopy, useProject, type OpenProject } from '../../ui/project-context'
import { EngineIndicator } from '../../ui/terminal/EngineIndicator'
import type { Feature, Platform } from '../feature'

/** One working copy's shells and engines, which load on first use. */
function lazyRuntime(project: OpenProject, platform: Platform) {
  const closed = new AbortController()
  onCleanup(() => closed.abort())

  const [booted, onStatus] = createSignal<EngineStatus>({ state: 'untried' })
  function obstacle(): string | undefined {
    // A page has one WebContainer, and that mirrors the main copy.
    if (project.copy !== MAIN_COPY) return 'on a plan branch'
    if (project.settings.get(engineSetting) === 'embedded') return 'your choice'
    return crossOriginIsolated ? undefined : 'WebContainer needs a cross-origin isolated page'
  }
  const status = (): EngineStatus => (obstacle() ? { state: 'embedded', why: obstacle()! } : booted())

  const load = async () =>
    (await import('../runtime')).createRuntime(project, platform, {
      obstacle,
      onStatus,
      signal: closed.signal,
    })
  let loading: ReturnType<typeof load> | undefined
  const runtime = () => (loading ??= load())

  const Terminal = lazy(async () => {
    const [{ TerminalPanel }, { terminals }] = await Promise.all([
      import('../../ui/terminal/TerminalPanel'),
      runtime(),
    ])
    return { default: () => <TerminalPanel open={(onOutput) => terminals.open(onOutput)} /> }
  })
  return { status, runtime, Terminal }
}

const runtimeFeature: Feature = (project, platform) => {
  const on = perCopy(project, (copy) => lazyRuntime(copy, platform))
  const main = on(MAIN_COPY)

  function Terminal() {
    const own = on(useProject().copy)
    return <own.Terminal />
  }
  const Settings = lazy(async () => {
    const { EngineSettings } = await import('../../ui/terminal/EngineSettings')
    return {
      default: () => (
        <EngineSettings status={main.status()} retry={async () => (await main.runtime()).engines.retry()} />
      ),
    }
  })

  return {
    dock: [{ id: 'terminal', title: 'Terminal', order: 0, shortcut: 'Mod+`', component: Terminal }],
    settings: [{ id: 'engine', title: 'Node engine', order: 31, component: Settings }],
    statusBar: [
      () => (
        <EngineIndicator
          status={on(project.shown().copy).status()}
          onClick={() => platform.app.showSettings('engine')}
        />
      ),
    ],
    services: { shell: { open: async (turn) => (await on(turn.chat.copy).runtime()).serviceFor(turn) } },
  }
}

export default runtimeFeature
