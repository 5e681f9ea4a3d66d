import { EditorState, type StateEffect } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { createEffect, createSignal, onSettled, Show } from 'solid-js'
import { basename } from '../../fs/path'
import { plainText } from '../../fs/text'
import { Button } from '../kit/Button'
import { download } from '../kit/download'
import { Notice } from '../kit/Notice'
import { loadLanguage } from '../kit/syntax'
import { attempt } from '../kit/toast'
import { useProject, type OpenProject } from '../project-context'
import type { ActiveEditor } from '../stores/desk'
import { TextBuffer, type StoredFile } from './buffer'
import styles from './Editor.module.css'
import { contributedSlot, editorExtensions, languageSlot, readOnlySlot } from './extensions'
import type { OpenFiles } from './open-files'

const INDENT_SAMPLE_BYTES = 20_000

/** The text can be typed in at once. Its language, and what features add, follow as they load. */
export function createBuffer(project: OpenProject, path: string, file: StoredFile): TextBuffer {
  const extensions = editorExtensions(path, plainText(file.bytes.subarray(0, INDENT_SAMPLE_BYTES)))
  const buffer = new TextBuffer(path, file, project.access.files, extensions)
  void attempt(async () => configure(buffer, languageSlot.reconfigure((await loadLanguage({ path })) ?? [])))
  void attempt(async () => {
    const loading = project.contributions().flatMap(({ editor }) => editor?.(path, project) ?? [])
    configure(buffer, contributedSlot.reconfigure(await Promise.all(loading)))
  })
  return buffer
}

const configure = (buffer: TextBuffer, effects: StateEffect<unknown>) =>
  buffer.dispatch([buffer.state.update({ effects })])

function selectionOf({ doc, selection }: EditorState): ActiveEditor['selection'] {
  const { from, to } = selection.main
  // A selection of whole lines ends at the start of the next, which it does not cover.
  const last = Math.max(from, to - 1)
  return {
    fromLine: doc.lineAt(from).number,
    toLine: doc.lineAt(last).number,
    text: doc.sliceString(from, to),
  }
}

/** Shows one buffer for as long as it lives. */
export function TextEditor(props: { buffer: TextBuffer; files: OpenFiles }) {
  const project = useProject()
  const { buffer, files } = props
  const publish = () =>
    project.desk.setActiveEditor({ path: buffer.path, selection: selectionOf(buffer.state) })
  let host!: HTMLDivElement
  const [shownIn, setShownIn] = createSignal<EditorView>()

  onSettled(() => {
    const view = new EditorView({
      parent: host,
      state: buffer.state,
      scrollTo: buffer.scroll,
      dispatchTransactions(transactions) {
        buffer.dispatch(transactions)
        if (transactions.some((it) => it.docChanged || it.selection)) publish()
      },
    })
    buffer.view = view
    view.scrollDOM.addEventListener('scroll', () => (buffer.scroll = view.scrollSnapshot()))
    publish()
    setShownIn(view)
    return () => {
      view.destroy()
      buffer.view = undefined
      project.desk.setActiveEditor(undefined)
    }
  })

  createEffect(project.writable, (writable) =>
    configure(buffer, readOnlySlot.reconfigure(EditorState.readOnly.of(!writable))),
  )
  createEffect(
    () => ({ view: shownIn(), arrival: files.active() === buffer.path && files.arrival() }),
    ({ view, arrival }) => {
      if (!view || !arrival) return
      files.arrived()
      if (arrival.focus) view.focus()
      if (!arrival.line) return
      const { from } = view.state.doc.line(Math.max(1, Math.min(arrival.line, view.state.doc.lines)))
      view.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      })
    },
  )

  const failure = () => {
    const status = buffer.status()
    return status.kind === 'failed' ? status.reason : undefined
  }
  return (
    <>
      <Show when={failure()}>
        <Notice
          banner
          tone="danger"
          action={
            <>
              <Button size="small" onClick={() => void buffer.overwrite()}>
                Save my text
              </Button>
              <Button size="small" onClick={() => download(basename(buffer.path), buffer.asBlob())}>
                Download it
              </Button>
            </>
          }
        >
          Not saved, but your text is still here. {failure()}
        </Notice>
      </Show>
      <div ref={host} class={styles.text} onFocusOut={() => void buffer.save()} />
    </>
  )
}
