import { Change, getChunks, getOriginalDoc, unifiedMergeView, type Chunk } from '@codemirror/merge'
import { syntaxHighlighting } from '@codemirror/language'
import { EditorState, Text, type Extension } from '@codemirror/state'
import { EditorView, lineNumbers } from '@codemirror/view'
import type { HunkRange } from '../../protocol/git'
import { theme } from '../editor/theme'
import { diffs } from '../kit/diff-thread'
import { highlighter } from '../kit/syntax'

export interface HunkButton {
  label: string
  run(range: HunkRange): void
}

const tint = (colour: string) => `color-mix(in srgb, var(${colour}) 20%, transparent)`

const diffTheme = EditorView.theme({
  '.cm-content': { padding: '0 0 8px' },
  '&.cm-merge-b .cm-changedLine': { background: 'var(--diff-added-bg)' },
  '&.cm-merge-b .cm-changedText': { background: tint('--diff-added') },
  '.cm-deletedChunk': { background: 'var(--diff-removed-bg)' },
  '&.cm-merge-b .cm-deletedChunk .cm-deletedText': { background: tint('--diff-removed') },
  '&.cm-merge-b .cm-changedLineGutter': { background: 'var(--diff-added)' },
  '&.cm-merge-b .cm-deletedLineGutter': { background: 'var(--diff-removed)' },
  '.cm-collapsedLines': {
    background: 'var(--panel)',
    color: 'var(--text-muted)',
    font: 'var(--text-sm) var(--font)',
  },
  '.cm-collapsedLines:before, .cm-collapsedLines:after': { display: 'none' },
  // In a row of their own, so that they never cover the code.
  '.cm-deletedChunk .cm-chunkButtons': {
    position: 'static',
    display: 'flex',
    justifyContent: 'end',
    gap: '4px',
    marginLeft: '-6px',
    padding: '2px 6px',
    background: 'var(--panel)',
  },
  '.cm-deletedChunk .cm-chunkButtons button': {
    margin: 0,
    padding: '0 8px',
    border: '1px solid var(--border-strong)',
    borderRadius: 'var(--radius-sm)',
    background: 'var(--raised)',
    color: 'var(--text)',
    font: 'var(--text-sm) / 18px var(--font)',
  },
})

/** From the chunk's changes: its own bounds come out empty when all it does is add or remove a blank line. */
export function rangeOf({ fromA, fromB, changes }: Chunk, old: Text, current: Text): HunkRange {
  const [first, last] = [changes[0]!, changes.at(-1)!]
  const [endA, endB] = [old.lineAt(fromA + last.toA), current.lineAt(fromB + last.toB)]
  const endsBetweenLines = endA.from === fromA + last.toA && endB.from === fromB + last.toB
  return {
    before: { from: old.lineAt(fromA + first.fromA).number - 1, to: endA.number - Number(endsBetweenLines) },
    after: {
      from: current.lineAt(fromB + first.fromB).number - 1,
      to: endB.number - Number(endsBetweenLines),
    },
  }
}

interface Compared {
  before: string
  after: string
  changes: Change[]
}

export async function compared(before: string, after: string): Promise<Compared> {
  const found = await diffs.characterDiff(before, after, { scanLimit: 5000, timeout: 500 })
  return { before, after, changes: found.map((it) => new Change(it.fromA, it.toA, it.fromB, it.toB)) }
}

export function mergeViewState(
  { before, after, changes }: Compared,
  label: string,
  buttons: readonly HunkButton[],
  language: Extension,
): EditorState {
  return EditorState.create({
    // Lines end at LF alone, as they do for git, so that line numbers mean the same on both sides.
    doc: Text.of(after.split('\n')),
    extensions: [
      theme,
      diffTheme,
      language,
      lineNumbers(),
      syntaxHighlighting(highlighter),
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      unifiedMergeView({
        original: Text.of(before.split('\n')),
        collapseUnchanged: { margin: 3, minSize: 4 },
        diffConfig: { override: () => [...changes] },
        mergeControls: buttons.length > 0 && ((slot) => control(buttons[slot === 'accept' ? 0 : 1])),
      }),
    ],
  })
}

/** The merge view draws all of a hunk's old lines at once, which for more than this stalls the page. */
const LONGEST_HUNK = 50_000

export const hasHugeHunk = (state: EditorState): boolean =>
  getChunks(state)!.chunks.some(({ fromA, toA }) => toA - fromA > LONGEST_HUNK)

function control(button: HunkButton | undefined): HTMLElement {
  const element = Object.assign(document.createElement('button'), {
    textContent: button?.label,
    hidden: !button,
  })
  element.addEventListener('click', () => {
    const view = EditorView.findFromDOM(element.closest<HTMLElement>('.cm-editor')!)!
    const position = view.posAtDOM(element)
    const chunk = getChunks(view.state)!.chunks.find(
      ({ fromB, endB }) => fromB <= position && position <= endB,
    )!
    button?.run(rangeOf(chunk, getOriginalDoc(view.state), view.state.doc))
  })
  return element
}
