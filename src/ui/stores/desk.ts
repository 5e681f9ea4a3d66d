import { createSignal } from 'solid-js'

export interface ActiveEditor {
  path: string
  /** Lines count from 1. With nothing selected, `text` is empty and both lines are the cursor's. */
  selection: { fromLine: number; toLine: number; text: string }
}

/** How panels ask things of each other without importing each other. Every getter is reactive. */
export interface Desk {
  openFile(path: string, line?: number): void
  /** The last such request: a new object each time. */
  fileRequest(): { path: string; line?: number } | undefined
  /** Brings `chat`, `editor`, `files`, `search` or a dock tab's id into view. */
  reveal(view: string): void
  viewRequest(): { view: string } | undefined
  /** Puts text in the message box, for the user to send. */
  draftMessage(text: string): void
  draftRequest(): { text: string } | undefined
  activeEditor(): ActiveEditor | undefined
  setActiveEditor(editor: ActiveEditor | undefined): void
  /** Saves what has been typed and not yet stored. */
  flush(): Promise<void>
  onFlush(save: () => Promise<void>): () => void
}

export function createDesk(): Desk {
  const [fileRequest, requestFile] = createSignal<{ path: string; line?: number }>()
  const [viewRequest, requestView] = createSignal<{ view: string }>()
  const [draftRequest, requestDraft] = createSignal<{ text: string }>()
  const [activeEditor, setActiveEditor] = createSignal<ActiveEditor>()
  const savers = new Set<() => Promise<void>>()
  const reveal = (view: string) => void requestView({ view })
  return {
    openFile(path, line) {
      requestFile({ path, line })
      reveal('editor')
    },
    fileRequest,
    reveal,
    viewRequest,
    draftMessage(text) {
      requestDraft({ text })
      reveal('chat')
    },
    draftRequest,
    activeEditor,
    setActiveEditor,
    async flush() {
      await Promise.all(Array.from(savers, (save) => save()))
    },
    onFlush(save) {
      savers.add(save)
      return () => savers.delete(save)
    },
  }
}
