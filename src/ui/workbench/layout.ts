import { createComputed, createSignal, on, onCleanup } from 'solid-js'
import { createStore } from 'solid-js/store'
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

export type Layout = ReturnType<typeof createLayout>

/** Which panels are on screen. The dock starts closed, so that opening a project starts nothing in it. */
export function createLayout({ desk, settings }: OpenProject, hasOpenFile: () => boolean) {
  const narrow = matchMedia(NARROW)
  const [isNarrow, setNarrow] = createSignal(narrow.matches)
  narrow.onchange = () => setNarrow(narrow.matches)
  onCleanup(() => (narrow.onchange = null))

  const [sizes, setSizes] = createStore({ ...settings.get(sizesSetting) })
  const [open, setOpen] = createStore({ side: true, chat: true, dock: false, editor: true })
  const [front, setFront] = createSignal<keyof typeof open>('chat')
  const [sideView, setSideView] = createSignal<'files' | 'search'>('files')
  const [dockView, setDockView] = createSignal<string>()
  const [dockEntered, markDockEntered] = createSignal(undefined, { equals: false })

  function show(area: keyof typeof open) {
    setOpen(area, true)
    setFront(area)
  }

  createComputed(
    on(desk.viewRequest, (request) => {
      if (!request) return
      const { view } = request
      if (view === 'chat' || view === 'editor') return show(view)
      const isSide = view === 'files' || view === 'search'
      if (isSide) setSideView(view)
      else setDockView(view)
      show(isSide ? 'side' : 'dock')
    }),
  )

  /** An editor with no file in it leaves its room to the dock. */
  const yieldsToDock = () => open.dock && !hasOpenFile()

  return {
    isNarrow,
    yieldsToDock,
    sideView,
    dockView,
    show,
    dockEntered,
    /** Takes the focus along, as a tab that the agent reveals must not. */
    enterDock(view: string) {
      desk.reveal(view)
      markDockEntered()
    },
    shows: (area: keyof typeof open) =>
      isNarrow() ? front() === area : open[area] && !(area === 'editor' && yieldsToDock()),
    toggle(area: keyof typeof open) {
      if (isNarrow()) return show(front() === area ? 'editor' : area)
      setOpen(area, !open[area])
      // The editor and the dock share a column, which one of them must fill.
      if (!open.dock && !open.editor) setOpen(area === 'dock' ? 'editor' : 'dock', true)
    },
    size: (area: Resizable) => sizes[area] ?? SIZES[area].usual,
    resize(area: Resizable, size: number) {
      setSizes(area, Math.round(Math.min(SIZES[area].max, Math.max(SIZES[area].min, size))))
    },
    saveSizes: () => settings.set(sizesSetting, { ...sizes }),
  }
}
