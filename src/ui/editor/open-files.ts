import { createEffect, createMemo, createSignal, onCleanup, untrack } from 'solid-js'
import * as z from 'zod/mini'
import { basename, isWithin } from '../../fs/path'
import { createFact } from '../../protocol/fact'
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

interface Tabs {
  paths: string[]
  active?: string
}

function opening({ paths, active }: Tabs, path: string): Tabs {
  return {
    paths: paths.includes(path) ? paths : paths.toSpliced(paths.indexOf(active!) + 1, 0, path),
    active: path,
  }
}

function dropping({ paths, active }: Tabs, path: string): Tabs {
  const index = paths.indexOf(path)
  return {
    paths: paths.filter((it) => it !== path),
    active: active === path ? (paths[index + 1] ?? paths[index - 1]) : active,
  }
}

export type OpenFiles = ReturnType<typeof createOpenFiles>

/**
 * One working copy's tabs, and the buffers of those that have been shown. A branch starts with the tabs of
 * the main copy. It loads none of CodeMirror.
 */
export function createOpenFiles(project: OpenProject) {
  const { desk, settings } = project
  const isMain = project.copy === MAIN_COPY
  const [tabs, setTabs] = createSignal<Tabs>(settings.get(tabsSetting))
  const paths = createMemo(() => tabs().paths)
  const active = createMemo(() => tabs().active)
  const [buffers, setBuffers] = createFact<TextBuffer[]>([])
  /** What the editor should do once it shows the active file. */
  const [arrival, setArrival] = createSignal<{ line?: number; focus: boolean }>()

  const bufferOf = (path: string) => buffers().find((buffer) => buffer.path === path)
  const unsaved = () => buffers().filter((buffer) => buffer.status().kind !== 'saved')
  const saveAll = async () => {
    await Promise.all(unsaved().map((buffer) => buffer.save()))
  }

  function open(path: string, how: { line?: number; focus: boolean }) {
    setTabs((now) => opening(now, path))
    setArrival({ ...how })
  }

  function dropBuffer(path: string) {
    bufferOf(path)?.discard()
    setBuffers(buffers().filter((buffer) => buffer.path !== path))
  }

  function drop(path: string) {
    setTabs((now) => dropping(now, path))
    dropBuffer(path)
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

  createEffect(
    desk.fileRequest,
    (request) => {
      if (request && untrack(project.shown) === project)
        open(request.path, { line: request.line, focus: true })
    },
    { defer: !isMain },
  )

  createEffect(project.tree, (tree) => {
    for (const path of untrack(paths)) {
      const [entry, buffer] = [tree.get(path), bufferOf(path)]
      if (!entry?.hash && !unsaved().includes(buffer!)) drop(path)
      else if (buffer && entry?.hash !== buffer.storedHash) void refresh(buffer)
      else if (buffer?.status().kind === 'failed') void buffer.save()
    }
  })

  async function refresh(buffer: TextBuffer) {
    await buffer.refresh()
    // With nothing typed there is nothing to rescue, so the tab shows whatever the file has become.
    if (buffer.status().kind === 'failed' && !buffer.holdsTyping) dropBuffer(buffer.path)
  }

  createEffect(
    () => ({ paths: paths(), active: active() }),
    (now) => {
      if (isMain && project.writable()) void attempt(() => settings.set(tabsSetting, now))
    },
    { defer: true },
  )
  createEffect(project.writable, (writable) => {
    if (writable) void saveAll()
  })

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
      setBuffers([...buffers(), buffer])
      // The file may have changed again while it was being read.
      if (project.tree().get(buffer.path)?.hash !== buffer.storedHash) void refresh(buffer)
    },

    async close(closing: readonly string[]) {
      if (await mayLetGo(closing.flatMap((path) => bufferOf(path) ?? []))) closing.forEach(drop)
    },

    step(by: 1 | -1) {
      const next = paths().at((paths().indexOf(active()!) + by) % paths().length)
      if (next) desk.openFile(next)
    },

    /** Runs a job that moves a file or folder, and has its tabs follow. */
    async follow(from: string, to: string, move: () => Promise<unknown>) {
      const moved = (path: string) => (isWithin(path, from) ? to + path.slice(from.length) : path)
      const before = tabs()
      await move()
      setTabs((now) => ({
        paths: [...new Set([...before.paths.map(moved), ...now.paths.filter((it) => moved(it) === it)])],
        active: before.active && moved(before.active),
      }))
      for (const path of before.paths) if (moved(path) !== path) dropBuffer(path)
    },
  }
}
