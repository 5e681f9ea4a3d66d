import { createEffect, createRoot, createSignal, on } from 'solid-js'
import { PROJECT_ROOT, type RunProgram } from '../protocol/engine'
import type { Access } from '../protocol/files'
import type { PreviewApi, PreviewService, PreviewState, SiteApi } from '../protocol/preview'
import { link, untilAborted, type Remote } from '../protocol/rpc'
import { allowedHostsSetting } from '../protocol/sandbox'
import { DisposableThread } from '../protocol/thread'
import type { AgentPreview } from '../runtime/preview/agent-preview'
import type { PreviewSession } from '../runtime/preview/session'
import type { PreviewControls } from '../ui/preview/controls'
import type { OpenProject } from '../ui/project-context'
import type { Platform, TurnScope } from './feature'

export interface Preview extends PreviewControls {
  /** The `vite` command in the embedded engine. */
  vite: RunProgram
  /** Shows a WebContainer dev server, or with `undefined` goes back to the embedded preview. */
  showServer(url: string | undefined): void
  /** The agent's tools, for one turn. */
  serve(turn: TurnScope): object
  dispose(): void
}

export const PREVIEW_VIEW = 'preview'

export function previewOf(project: OpenProject, platform: Platform): Preview {
  if (!platform.shared.has(PREVIEW_VIEW)) platform.shared.set(PREVIEW_VIEW, createPreview(project))
  return platform.shared.get(PREVIEW_VIEW) as Preview
}

const previewThread = () =>
  new DisposableThread<PreviewApi>(
    () => new Worker(new URL('../../workers/preview.ts', import.meta.url), { type: 'module' }),
  )

function createPreview(project: OpenProject): Preview {
  const thread = previewThread()
  const [state, setState] = createSignal<PreviewState>({ status: 'stopped', address: '/', entries: [] })
  const [serverUrl, setServerUrl] = createSignal<string>()
  const hosts = () => project.settings.get(allowedHostsSetting)
  const openSite = (access: MessagePort) => thread.run(async (api) => link<SiteApi>(await api.open(access)))
  const siteOf = async (access: Access) => openSite(await access.share())
  let shown: PreviewSession | undefined
  let folder: string | undefined
  let usedSecrets = async () => false

  function show(parent: HTMLElement): () => void {
    setState({ status: 'loading', address: '/', entries: [] })
    const started = Promise.all([siteOf(project.access), import('../runtime/preview/session')]).then(
      ([site, { PreviewSession }]) => {
        const session = new PreviewSession({
          site: site.api,
          parent,
          folder,
          unattended: false,
          hosts,
          onChange: setState,
        })
        shown = session
        usedSecrets = site.api.usedSecrets
        void session.load()
        return createRoot((dispose) => {
          createEffect(on(project.revision, () => void session.refresh().catch(() => {}), { defer: true }))
          createEffect(
            on(hosts, (now, before) => before && String(now) !== String(before) && void session.restart()),
          )
          return () => {
            dispose()
            session.stop()
            session.clearConsole()
            site.close()
            if (shown === session) shown = undefined
          }
        })
      },
    )
    return () => void started.then((hide) => hide())
  }

  const serveDev: RunProgram = async ({ argv, cwd }, access, onOutput) => {
    const site = await openSite(access)
    const where = cwd.slice(PROJECT_ROOT.length + 1) + (argv[1] === 'preview' ? '/dist' : '')
    const root = where.replace(/^\//, '')
    const compiled = await site.api.compile('/', root).finally(() => site.close())
    if (compiled.kind !== 'page') {
      const errors =
        compiled.kind === 'failed' ? compiled.errors : [`There is no HTML file in ${root || 'the project'}.`]
      onOutput('stderr', `${errors.join('\n')}\n`)
      return 1
    }
    folder = root
    void shown?.start(folder)
    project.desk.reveal(PREVIEW_VIEW)
    onOutput(
      'stdout',
      'The page is in the Preview tab, and refreshes on save. The embedded engine opens no port.\n',
    )
    return 0
  }

  return {
    state,
    serverUrl,
    show,
    go: (address) => void shown?.go(address),
    back: () => shown?.back(),
    reload: () => void shown?.load(),
    stop: () => shown?.stop(),
    clearConsole: () => shown?.clearConsole(),
    showServer(url) {
      setServerUrl(url)
      if (url) project.desk.reveal(PREVIEW_VIEW)
    },
    async vite(invocation, access, onOutput, signal) {
      if (invocation.argv[1] !== 'build') {
        const stopped = untilAborted(signal).then(() => Promise.reject<number>(signal.reason))
        return Promise.race([serveDev(invocation, access, onOutput, signal), stopped])
      }
      // On a thread of its own, so that stopping it leaves the preview running.
      const builder = previewThread()
      return builder
        .run((api) => api.build(invocation, access, onOutput), signal)
        .finally(() => builder.dispose())
    },
    serve(turn) {
      let own: Promise<AgentPreview> | undefined
      const runtime = () => import('../runtime/preview/agent-preview')
      async function start(): Promise<AgentPreview> {
        const [site, { AgentPreview }] = await Promise.all([siteOf(turn.access), runtime()])
        const preview = new AgentPreview({ site: site.api, hosts, folder })
        void untilAborted(turn.signal).then(() => (preview.close(), site.close()))
        return preview
      }
      return {
        drive: async (action, address, signal) => (await (own ??= start())).drive(action, address, signal),
        async readConsole() {
          const { describeConsole } = await runtime()
          if (own) return describeConsole((await own).entries) || 'The console is empty.'
          if (serverUrl())
            return "The preview shows a WebContainer server, whose page's console cannot be read."
          if (!shown) return 'The preview is not running. The user starts it by opening the Preview tab.'
          if (!turn.seesSecrets && (await usedSecrets())) {
            return "The user's preview was built with a secret file such as .env, so its console is withheld. Ask them to paste the error."
          }

          return describeConsole(state().entries) || 'The console is empty.'
        },
      } satisfies Remote<PreviewService>
    },
    dispose: () => thread.dispose(),
  }
}
