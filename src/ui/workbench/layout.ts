import { createSignal, flush, onCleanup } from 'solid-js'
import * as z from 'zod/mini'
import { defineSetting } from '../../protocol/setting'
import type { OpenProject } from '../project-context'

/** In pixels. */
export const SIZES = {
  side: { min: 180, max: 560, usual: 248 },
  chat: { min: 320, max: 1000, usual: 460 },
  dock: { min: 120, max: 1200, usual: 380 },
}

export type Resizable = keyof typeof SIZES

const sizesSetting = defineSetting({
  name: 'panel-sizes',
  scope: 'device',
  schema: z.prefault(z.record(z.string(), z.number()), {}),
})

/** Keep this the same as the query in Workbench.module.css. */
const NARROW = '(width < 900px)'

type Area = Resizable | 'editor'

interface Arrangement {
  open: Record<Area, boolean>
  /** The one area that a narrow screen shows. */
  front: Area
  sideView: 'files' | 'search'
  dockView?: string
}

const AT_FIRST: Arrangement = {
  open: { side: true, chat: true, dock: false, editor: true },
  front: 'chat',
  sideView: 'files',
}

const showing = (now: Arrangement, area: Area): Arrangement => ({
  ...now,
  open: { ...now.open, [area]: true },
  front: area,
})

function revealing(now: Arrangement, view: string): Arrangement {
  if (view === 'chat' || view === 'editor') return showing(now, view)
  if (view === 'files' || view === 'search') return showing({ ...now, sideView: view }, 'side')
  return showing({ ...now, dockView: view }, 'dock')
}

function toggling(now: Arrangement, area: Area): Arrangement {
  const open = { ...now.open, [area]: !now.open[area] }
  // The editor and the dock share a column, which one of them must fill.
  if (!open.dock && !open.editor) open[area === 'dock' ? 'editor' : 'dock'] = true
  return { ...now, open }
}

export type Layout = ReturnType<typeof createLayout>

/** Which panels are on screen. The dock starts closed, so that opening a project starts nothing in it. */
export function createLayout({ desk, settings }: OpenProject, hasOpenFile: () => boolean) {
  const narrow = matchMedia(NARROW)
  const [isNarrow, setNarrow] = createSignal(narrow.matches)
  narrow.onchange = () => setNarrow(narrow.matches)
  onCleanup(() => (narrow.onchange = null))

  const [sizes, setSizes] = createSignal(settings.get(sizesSetting))
  // Derived, so that a view is on screen by the time that an effect of the same request focuses it.
  const [arrangement, arrange] = createSignal<Arrangement>((now = AT_FIRST) => {
    const request = desk.viewRequest()
    return request ? revealing(now, request.view) : now
  })
  const [dockEntered, markDockEntered] = createSignal(undefined, { equals: false })

  /** An editor with no file in it leaves its room to the dock. */
  const yieldsToDock = () => arrangement().open.dock && !hasOpenFile()

  return {
    isNarrow,
    yieldsToDock,
    sideView: () => arrangement().sideView,
    dockView: () => arrangement().dockView,
    show: (area: Area) => void arrange((now) => showing(now, area)),
    dockEntered,
    /** Takes the focus along, as a tab that the agent reveals must not. */
    enterDock(view: string) {
      desk.reveal(view)
      markDockEntered()
    },
    shows(area: Area): boolean {
      const { front, open } = arrangement()
      return isNarrow() ? front === area : open[area] && !(area === 'editor' && yieldsToDock())
    },
    toggle(area: Area) {
      arrange((now) =>
        isNarrow() ? showing(now, now.front === area ? 'editor' : area) : toggling(now, area),
      )
    },
    size: (area: Resizable) => sizes()[area] ?? SIZES[area].usual,
    resize(area: Resizable, size: number) {
      const { min, max } = SIZES[area]
      setSizes((all) => ({ ...all, [area]: Math.round(Math.min(max, Math.max(min, size))) }))
    },
    saveSizes() {
      // A key resizes and saves in one go.
      flush()
      return settings.set(sizesSetting, sizes())
    },
  }
}
