import { EditorView } from '@codemirror/view'

const control = {
  margin: '2px 4px 2px 0',
  border: '1px solid var(--border-strong)',
  borderRadius: 'var(--radius)',
  fontSize: 'var(--text-sm)',
  minHeight: '24px',
}

/** Made of tokens alone, so one theme serves light and dark. */
export const theme = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-code)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '20px' },
  '.cm-content': { padding: '8px 0 40px' },
  '.cm-cursor, .cm-dropCursor': { borderLeft: '2px solid var(--accent)' },
  '.cm-gutters': { background: 'var(--bg)', color: 'var(--text-faint)', border: 'none' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '44px' },
  '.cm-foldGutter': { opacity: 0 },
  '.cm-gutters:hover .cm-foldGutter': { opacity: 1 },
  '.cm-activeLine': { background: 'var(--hover)' },
  '.cm-activeLineGutter': { background: 'none', color: 'var(--text)' },
  '.cm-selectionBackground': { background: 'var(--active)' },
  '&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: 'var(--selection)',
  },
  '.cm-selectionMatch, &.cm-focused .cm-matchingBracket': { background: 'var(--accent-soft)' },
  '.cm-searchMatch': { background: 'var(--match)' },
  '.cm-searchMatch-selected': { background: 'var(--match)', outline: '1px solid var(--warning)' },
  '.cm-specialChar': { color: 'var(--danger)' },
  '.cm-foldPlaceholder': { background: 'var(--active)', border: 'none', color: 'var(--text-muted)' },
  '.cm-panels': { background: 'var(--panel)', color: 'var(--text)', fontFamily: 'var(--font)', zIndex: 4 },
  '.cm-panels-bottom': { borderTop: '1px solid var(--border)' },
  '.cm-panel.cm-search': { padding: '6px 28px 6px 10px' },
  '.cm-panel.cm-search label': {
    display: 'inline-flex',
    alignItems: 'center',
    verticalAlign: 'middle',
    fontSize: 'var(--text-sm)',
  },
  '.cm-panel.cm-search [name=close]': { top: '6px', right: '10px', fontSize: '16px' },
  '.cm-textfield': { ...control, background: 'var(--bg)' },
  '.cm-button, .cm-button:active': { ...control, background: 'var(--raised)', textTransform: 'capitalize' },
  '.cm-tooltip': {
    background: 'var(--raised)',
    border: '1px solid var(--border-strong)',
    borderRadius: 'var(--radius)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--font-mono)', padding: '3px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': {
    background: 'var(--selection)',
    borderRadius: 'var(--radius-sm)',
    color: 'var(--text)',
  },
})
