import { render } from '@solidjs/web'
import { createSignal } from 'solid-js'
import { messageOf } from '../fs/text'
import { createFact } from '../protocol/fact'
import { contactedSetting, defaultModeSetting } from '../protocol/settings'
import type { ProjectInfo } from '../protocol/workspace'
import { openDatabase } from '../storage/database'
import { listProjects } from '../storage/projects'
import { TEMPLATES } from '../templates'
import { AppContext, type App } from '../ui/app-context'
import { Root } from '../ui/Root'
import { checkBrowser } from '../ui/start/check-browser'
import { createModeStore } from '../ui/stores/mode'
import type { Platform, StartFeature } from './feature'
import { createProjects } from './projects'
import { createRouter } from './router'
import { openSettings } from './settings-store'
import { installApp } from './updates'
import { workspaceThread } from './workspace-thread'

const START_FEATURES = import.meta.glob<StartFeature>('./start/*.{ts,tsx}', {
  eager: true,
  import: 'default',
})

/** The list of contacted hosts is stored again at most this often for one host and purpose. */
const CONTACT_RESOLUTION_MS = 60_000

async function start(root: HTMLElement): Promise<void> {
  checkBrowser()
  const db = await openDatabase()
  const sharesOrigin = new URL('.', location.href).pathname !== '/'
  const [settings, stored] = await Promise.all([openSettings(db, sharesOrigin), listProjects(db)])
  const [list, setList] = createFact<ProjectInfo[]>(stored)
  const [shownSettings, showSettings] = createSignal<string>()
  const thread = workspaceThread()
  const refreshProjects = async () => void setList(await listProjects(db))
  const update = installApp(async () => router.project()?.desk.flush())

  const app: App = {
    projects: createProjects(db, thread.api, list, refreshProjects, (id) => router.leave(id)),
    settings,
    mode: createModeStore(settings.get(defaultModeSetting)),
    sharesOrigin,
    templates: TEMPLATES,
    startActions: [],
    settingsSections: [],
    navigate: (id) => router.navigate(id),
    showSettings,
    shownSettings,
    update: () => update() && { apply: router.project()?.chats.running().length ? undefined : update() },
  }
  const platform: Platform = {
    app,
    db,
    workspace: thread.api,
    refreshProjects,
    shared: new Map(),
    contacted(url, purpose) {
      const [all, { origin }, at] = [settings.get(contactedSetting), new URL(url), Date.now()]
      const known = all[origin]?.purpose.split(', ') ?? []
      if (known.includes(purpose) && at - all[origin]!.at < CONTACT_RESOLUTION_MS) return
      const purposes = [...new Set([...known, purpose])].join(', ')
      settings.set(contactedSetting, { ...all, [origin]: { purpose: purposes, at } }).catch(() => {})
    },
  }
  const router = createRouter(refreshProjects, async (id) => {
    thread.warmUp()
    const [{ openProject }] = await Promise.all([import('./open-project'), refreshProjects()])
    const info = list().find((project) => project.id === id)
    if (!info) throw new Error('This project is not in this browser. It may have been deleted.')
    return openProject(info, platform, settings, thread)
  })

  render(() => {
    const features = Object.values(START_FEATURES).map((feature) => feature(platform))
    app.startActions = features.flatMap((feature) => feature.startActions ?? [])
    app.settingsSections = features.flatMap((feature) => feature.settings ?? [])
    return (
      <AppContext value={app}>
        <Root project={router.project()} opening={router.opening()} error={router.error()} />
      </AppContext>
    )
  }, root)
}

const root = document.getElementById('root')!
start(root).catch((error: unknown) => (root.textContent = `Latch could not start. ${messageOf(error)}`))
