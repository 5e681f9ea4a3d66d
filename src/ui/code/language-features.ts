import { autocompletion, type CompletionSource } from '@codemirror/autocomplete'
import { linter, lintKeymap, type Diagnostic } from '@codemirror/lint'
import { StateEffect, type EditorState, type Extension } from '@codemirror/state'
import { EditorView, hoverTooltip, keymap, ViewPlugin } from '@codemirror/view'
import { createEffect, createRoot, runWithOwner } from 'solid-js'
import { isScript, type Cursor, type EditorLanguage, type Hover } from '../../protocol/code'
import { attempt, toast } from '../kit/toast'
import type { OpenProject } from '../project-context'

type Project = Pick<OpenProject, 'desk' | 'tree'>

/** Each request carries the whole text. */
const MAX_LENGTH = 1024 * 1024

/** From TypeScript's kinds to the ones that CodeMirror has icons for. */
const ICONS: Record<string, string> = {
  const: 'constant',
  let: 'variable',
  var: 'variable',
  parameter: 'variable',
  alias: 'variable',
  module: 'namespace',
}

const filesChanged = StateEffect.define()

const theme = EditorView.theme({
  '.cm-symbol-info': {
    maxWidth: 'min(560px, 90vw)',
    maxHeight: '280px',
    overflow: 'auto',
    padding: 'var(--space-2)',
    whiteSpace: 'pre-wrap',
  },
  '.cm-symbol-info code': { fontFamily: 'var(--font-mono)', fontSize: 'var(--text-code)' },
  '.cm-symbol-info p, .cm-diagnostic': { fontFamily: 'var(--font)' },
  '.cm-symbol-info p': { margin: 'var(--space-2) 0 0', color: 'var(--text-muted)' },
  '.cm-diagnostic-error': { borderLeft: '3px solid var(--danger)', maxWidth: 'min(560px, 90vw)' },
})

/** Squiggles for every language with a syntax check. Scripts also get hover, completion and go to definition. */
export function languageFeatures(path: string, language: EditorLanguage, project: Project): Extension {
  const cursorAt = (state: EditorState, offset: number): Cursor => ({
    path,
    text: state.doc.toString(),
    offset,
  })
  // Nobody asked for these, so a failure, such as Stop ending the thread, shows nothing.
  const quietly = async <Result>(state: EditorState, ask: () => Promise<Result>) =>
    state.doc.length > MAX_LENGTH ? undefined : ask().catch(() => undefined)

  const squiggles = linter(
    async ({ state }) => {
      const found = await quietly(state, () => language.problems({ path, text: state.doc.toString() }))
      return (found?.problems ?? []).map(({ from, to, message }): Diagnostic => ({
        from,
        to,
        message,
        severity: 'error',
      }))
    },
    {
      delay: 400,
      needsRefresh: ({ transactions }) =>
        transactions.some(({ effects }) => effects.some((it) => it.is(filesChanged))),
    },
  )
  if (!isScript(path)) return [squiggles, keymap.of(lintKeymap), theme]

  const complete: CompletionSource = async (context) => {
    const word = context.matchBefore(/[\w$#]+/)
    if (!context.explicit && !context.matchBefore(/[a-z_$][\w$]*|\./i)) return null
    const found = await quietly(context.state, () =>
      language.completions(cursorAt(context.state, context.pos)),
    )
    return {
      from: word?.from ?? context.pos,
      options: (found ?? []).map(({ label, kind, rank }) => ({
        label,
        type: ICONS[kind] ?? kind,
        boost: -rank,
      })),
      validFor: /^[\w$#]*$/,
    }
  }

  const hover = hoverTooltip(async ({ state }, offset) => {
    const found = await quietly(state, () => language.hover(cursorAt(state, offset)))
    return found
      ? { pos: found.from, end: found.to, above: true, create: () => ({ dom: describe(found) }) }
      : null
  })

  function goToDefinition(view: EditorView, offset = view.state.selection.main.head): true {
    void attempt(async () => {
      const [place] = await language.definition(cursorAt(view.state, offset))
      if (place && project.tree().get(place.path)) project.desk.openFile(place.path, place.line)
      else toast(place ? `It is defined in ${place.path}.` : 'No definition was found.')
    })
    return true
  }

  return [
    squiggles,
    recheckWhenOthersChange(path, project),
    autocompletion({ override: [complete] }),
    hover,
    keymap.of([{ key: 'F12', run: (view) => goToDefinition(view) }, ...lintKeymap]),
    EditorView.clickAddsSelectionRange.of((event) => event.altKey),
    EditorView.domEventHandlers({
      click(event, view) {
        const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null
        return offset !== null && goToDefinition(view, offset)
      },
    }),
    theme,
  ]
}

/** An error can come or go with an edit elsewhere, or with an install. */
const recheckWhenOthersChange = (path: string, project: Project): Extension =>
  ViewPlugin.define((view) =>
    // It ends with the view, not with whatever was running when the view got it.
    runWithOwner(null, () =>
      createRoot((destroy) => {
        createEffect(project.tree, (tree, before) => {
          if (!before?.diff(tree).some((change) => change.path !== path)) return
          queueMicrotask(() => view.dispatch({ effects: filesChanged.of(null) }))
        })
        return { destroy }
      }),
    ),
  )

function describe({ signature, documentation }: Hover): HTMLElement {
  const element = (tag: string, textContent: string) =>
    Object.assign(document.createElement(tag), { textContent })
  const dom = Object.assign(document.createElement('div'), { className: 'cm-symbol-info' })
  dom.append(element('code', signature), ...(documentation ? [element('p', documentation)] : []))
  return dom
}
