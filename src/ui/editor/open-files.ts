import { batch, createComputed, createEffect, createSignal, on, onCleanup, untrack } from 'solid-js'
import * as z from 'zod/mini'
import { basename, isWithin } from '../../fs/path'
import { defineSetting } from '../../protocol/setting'
import { MAIN_COPY } from '../../protocol/workspace'
import { confirm } from '../kit/confirm'
import { download } from '../kit/download'
import { listen } from '../kit/listen'
import { attempt, toast } from '../kit/toast'
import type { OpenProject } from '../project-context'
import type { TextBuffer } from './buffer'

const tabsSetting = defineSetting({
  name: 'editor-tabs',
  scope: 'project',
  schema: z.prefault(z.object({ paths: z.array(z.string()), active: z.optional(z.string()) }), { paths: [] }),
})

export type OpenFiles = ReturnType<typeof createOpenFiles>

/**
 * One working copy's tabs, and the buffers of those that have been shown. A branch starts with the tabs of
 * the main copy. It loads none of CodeMirror.
 */
export function createOpenFiles(project: OpenProject) {
  const { desk, settings } = project
  const isMain = project.copy === MAIN_COPY
  const remembered = settings.get(tabsSetting)
  const [paths, setPaths] = createSignal(remembered.paths)
  const [active, setActive] = createSignal(remembered.active)
  const [buffers, setBuffers] = createSignal<TextBuffer[]>([])
  /** What the editor should do once it shows the active file. */
  const [arrival, setArrival] = createSignal<{ line?: number; focus: boolean }>()

  const bufferOf = (path: string) => buffers().find((buffer) => buffer.path === path)
  const unsaved = () => buffers().filter((buffer) => buffer.status().kind !== 'saved')
  const saveAll = async () => {
    await Promise.all(unsaved().map((buffer) => buffer.save()))
  }

  function open(path: string, how: { line?: number; focus: boolean }) {
    batch(() => {
      if (!paths().includes(path)) setPaths(paths().toSpliced(paths().indexOf(active()!) + 1, 0, path))
      setActive(path)
      setArrival({ ...how })
    })
  }

  function dropBuffer(path: string) {
    bufferOf(path)?.discard()
    setBuffers((all) => all.filter((buffer) => buffer.path !== path))
  }

  function drop(path: string) {
    const index = paths().indexOf(path)
    batch(() => {
      if (active() === path) setActive(paths()[index + 1] ?? paths()[index - 1])
      setPaths(paths().filter((it) => it !== path))
      dropBuffer(path)
    })
  }

  /** Saves these buffers. Resolves to false if that fails and the user wants to keep the text. */
  async function mayLetGo(leaving: TextBuffer[]): Promise<boolean> {
    await Promise.all(leaving.map((buffer) => buffer.save()))
    const failed = leaving.filter((buffer) => buffer.status().kind === 'failed').map(({ path }) => path)
    if (failed.length === 0) return true
    const isSure = await confirm({
      title: 'Discard what could not be saved?',
      message: `Your latest changes to ${failed.join(', ')} are not stored.`,
      action: 'Discard',
      danger: true,
    })
    if (isSure) for (const buffer of leaving) buffer.discard()
    return isSure
  }

  createComputed(
    on(
      desk.fileRequest,
      (it) => it && project.shown() === project && open(it.path, { line: it.line, focus: true }),
      { defer: !isMain },
    ),
  )

  createComputed(
    on(project.tree, (tree) => {
      for (const path of paths()) {
        const [entry, buffer] = [tree.get(path), bufferOf(path)]
        if (!entry?.hash && !unsaved().includes(buffer!)) drop(path)
        else if (buffer && entry?.hash !== buffer.storedHash) void refresh(buffer)
        else if (buffer?.status().kind === 'failed') void buffer.save()
      }
    }),
  )

  async function refresh(buffer: TextBuffer) {
    await buffer.refresh()
    // With nothing typed there is nothing to rescue, so the tab shows whatever the file has become.
    if (buffer.status().kind === 'failed' && !buffer.holdsTyping) dropBuffer(buffer.path)
  }

  createEffect(
    on(
      () => ({ paths: paths(), active: active() }),
      (tabs) => isMain && project.writable() && void attempt(() => settings.set(tabsSetting, tabs)),
      { defer: true },
    ),
  )
  createEffect(() => project.writable() && void untrack(saveAll))

  onCleanup(desk.onFlush(saveAll))
  // The browser's Back button closes a project without asking.
  onCleanup(() => {
    for (const buffer of unsaved().filter(({ holdsTyping }) => holdsTyping)) {
      const action = { label: 'Download it', run: () => download(basename(buffer.path), buffer.asBlob()) }
      toast(`Your latest text of ${buffer.path} was not saved.`, { tone: 'danger', action })
    }
  })
  listen('visibilitychange', () => void saveAll())
  listen('beforeunload', (event) => {
    if (unsaved().length > 0) event.preventDefault()
    void saveAll()
  })

  return {
    paths,
    active,
    arrival,
    arrived: () => setArrival(),
    open,
    bufferOf,
    unsaved,
    mayLeave: () => mayLetGo(unsaved()),

    keep(buffer: TextBuffer) {
      setBuffers((all) => [...all, buffer])
      // The file may have changed again while it was being read.
      if (project.tree().get(buffer.path)?.hash !== buffer.storedHash) void refresh(buffer)
    },

    async close(closing: readonly string[]) {
      if (await mayLetGo(closing.flatMap((path) => bufferOf(path) ?? []))) batch(() => closing.forEach(drop))
    },

    step(by: 1 | -1) {
      const next = paths().at((paths().indexOf(active()!) + by) % paths().length)
      if (next) desk.openFile(next)
    },

    /** Runs a job that moves a file or folder, and has its tabs follow. */
    async follow(from: string, to: string, move: () => Promise<unknown>) {
      const moved = (path: string) => (isWithin(path, from) ? to + path.slice(from.length) : path)
      const before = { paths: paths(), active: active() }
      await move()
      batch(() => {
        setPaths([...new Set([...before.paths.map(moved), ...paths().filter((it) => moved(it) === it)])])
        setActive(before.active && moved(before.active))
        for (const path of before.paths) if (moved(path) !== path) dropBuffer(path)
      })
    },
  }
}
