import { createSignal, lazy, onCleanup } from 'solid-js'
import { engineSetting, type EngineStatus } from '../../protocol/shell'
import { EngineIndicator } from '../../ui/terminal/EngineIndicator'
import type { Feature } from '../feature'

const runtimeFeature: Feature = (project, platform) => {
  const closed = new AbortController()
  onCleanup(() => closed.abort())

  const [booted, onStatus] = createSignal<EngineStatus>({ state: 'untried' })
  function obstacle(): string | undefined {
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
  const Settings = lazy(async () => {
    const { EngineSettings } = await import('../../ui/terminal/EngineSettings')
    return {
      default: () => (
        <EngineSettings status={status()} retry={async () => (await runtime()).engines.retry()} />
      ),
    }
  })

  return {
    dock: [{ id: 'terminal', title: 'Terminal', order: 0, shortcut: 'Mod+`', component: Terminal }],
    settings: [{ id: 'engine', title: 'Node engine', order: 31, component: Settings }],
    statusBar: [
      () => <EngineIndicator status={status()} onClick={() => platform.app.showSettings('engine')} />,
    ],
    services: { shell: { open: async (turn) => (await runtime()).serviceFor(turn) } },
  }
}

export default runtimeFeature
