import { createEffect, createRoot, createSignal } from 'solid-js'
import { messageOf } from '../fs/text'
import type { RunProgram } from '../protocol/engine'
import type { Access } from '../protocol/files'
import { folderOf, type PreviewApi, type PreviewState, type SiteApi } from '../protocol/preview'
import { reconnecting, untilAborted, type Link } from '../protocol/rpc'
import { allowedHostsSetting } from '../protocol/sandbox'
import { DisposableThread } from '../protocol/thread'
import type { LivePage } from '../runtime/preview/live-page'
import type { PreviewControls } from '../ui/preview/controls'
import type { OpenProject } from '../ui/project-context'
import type { TurnScope } from './feature'

export interface Preview extends PreviewControls {
  /** The `vite` command in the embedded engine. */
  vite: RunProgram
  /** Shows a WebContainer dev server, or with `undefined` goes back to the embedded preview. */
  showServer(url: string | undefined): void
  /** The agent's tools, for one turn. */
  serve(turn: TurnScope): Promise<object>
  dispose(): void
}

export const PREVIEW_VIEW = 'preview'

const previews = new WeakMap<OpenProject, Preview>()

/** Each working copy has its own. */
export function previewOf(project: OpenProject): Preview {
  if (!previews.has(project)) previews.set(project, createPreview(project))
  return previews.get(project)!
}

const previewThread = () =>
  new DisposableThread<PreviewApi>(
    () => new Worker(new URL('../../workers/preview.ts', import.meta.url), { type: 'module' }),
  )

/** A site on the preview's thread. If that dies, the next call opens the site again on a new one. */
function siteOn(thread: DisposableThread<PreviewApi>, access: Access, onLost?: (reason: string) => void) {
  let opened: Promise<Link<SiteApi>> | undefined
  async function open(): Promise<Link<SiteApi>> {
    try {
      return await thread.connect(
        async (api) => api.open(await access.share()),
        (reason) => {
          opened = undefined
          onLost?.(reason)
        },
      )
    } catch (error) {
      opened = undefined
      throw error
    }
  }
  return {
    api: reconnecting(async () => (await (opened ??= open())).api),
    close: () => void opened?.then((site) => site.close()).catch(() => {}),
  }
}

function createPreview(project: OpenProject): Preview {
  const thread = previewThread()
  const [state, setState] = createSignal<PreviewState>({ status: 'stopped', address: '/', entries: [] })
  const [serverUrl, setServerUrl] = createSignal<string>()
  const hosts = () => project.settings.get(allowedHostsSetting)
  const reveal = () => project.shown() === project && project.desk.reveal(PREVIEW_VIEW)
  let shown: LivePage | undefined
  let folder: string | undefined

  function show(parent: HTMLElement): () => void {
    setState({ status: 'loading', address: '/', entries: [] })
    const fail = (text: string) =>
      setState((now) => ({ ...now, status: 'stopped', entries: [{ level: 'error', text, count: 1 }] }))
    const started = import('../runtime/preview/live-page').then(({ LivePage }) => {
      const site = siteOn(thread, project.access, (reason) => {
        // Only the site that was lost knew whether this console may hold a secret.
        live.stop()
        live.clearConsole()
        fail(reason)
      })
      const live = new LivePage({
        site: site.api,
        parent,
        folder,
        unattended: false,
        hosts,
        onChange: setState,
      })
      shown = live
      void live.load()
      return createRoot((dispose) => {
        createEffect(project.revision, () => void live.refresh().catch(() => {}), { defer: true })
        const stopWatching = project.settings.watch(allowedHostsSetting, () => void live.restart())
        return () => {
          dispose()
          stopWatching()
          live.stop()
          live.clearConsole()
          site.close()
          if (shown === live) shown = undefined
        }
      })
    })
    started.catch((error: unknown) => fail(messageOf(error)))
    return () =>
      void started.then(
        (hide) => hide(),
        () => {},
      )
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
      if (url) reveal()
    },
    async vite(invocation, access, onOutput, signal) {
      // On a thread of its own, so that stopping it leaves the preview running.
      const own = previewThread()
      const code = await own
        .run((api) => api.vite(invocation, access, onOutput), signal)
        .finally(() => own.dispose())
      if (code === 0 && invocation.argv[1] !== 'build') {
        folder = folderOf(invocation.cwd)
        void shown?.start(folder)
        reveal()
      }
      return code
    },
    async serve({ access, seesSecrets, signal }) {
      const { previewService } = await import('../runtime/preview/service')
      async function own() {
        const site = siteOn(thread, access)
        void untilAborted(signal).then(() => site.close())
        return { site: site.api, hosts, folder }
      }
      return previewService({ own, shown: () => (serverUrl() ? 'server' : shown), seesSecrets, signal })
    },
    dispose: () => thread.dispose(),
  }
}
