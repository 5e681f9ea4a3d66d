import { indentWithTab } from '@codemirror/commands'
import { indentUnit, syntaxHighlighting } from '@codemirror/language'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { withLineFeeds } from '../../fs/text'
import { highlighter } from '../kit/syntax'
import { theme } from './theme'

/** These are filled after the text is on screen, or change while it is. */
export const languageSlot = new Compartment()
export const contributedSlot = new Compartment()
export const readOnlySlot = new Compartment()

/** The file's own unit, going by its first indented line that is not part of a block comment. */
const indentOf = (text: string): string => /^(\t| {2,8}(?! ))(?![*\n])/m.exec(text)?.[1] ?? '  '

export const editorExtensions = (path: string, sample: string): Extension => [
  basicSetup,
  keymap.of([indentWithTab]),
  indentUnit.of(indentOf(sample)),
  syntaxHighlighting(highlighter),
  theme,
  /\.(mdx?|markdown|txt)$/i.test(path) ? EditorView.lineWrapping : [],
  EditorView.clipboardInputFilter.of(withLineFeeds),
  EditorView.contentAttributes.of({ 'aria-label': 'Editor', tabindex: '0' }),
  languageSlot.of([]),
  contributedSlot.of([]),
  readOnlySlot.of(EditorState.readOnly.of(false)),
]
