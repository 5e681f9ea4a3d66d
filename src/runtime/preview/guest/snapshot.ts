import { computeAccessibleName, getRole } from 'dom-accessibility-api'

const MAX_LENGTH = 12_000
const MAX_TEXT = 300

const CONTROLS = new Set(
  'button link textbox searchbox checkbox radio combobox listbox slider spinbutton switch tab menuitem menuitemcheckbox menuitemradio treeitem'.split(
    ' ',
  ),
)
/** Their name is their text, so listing both would say it twice. */
const NAMED_BY_CONTENT = new Set(
  'button link heading option tab menuitem cell columnheader rowheader'.split(' '),
)
const SILENT = new Set([null, 'none', 'presentation', 'generic', 'document', 'rowgroup'])

const refs = new Map<Element, string>()

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT)

export const nameOf = (element: Element): string =>
  squeeze(computeAccessibleName(element) || element.getAttribute('placeholder') || '')

export const isShown = (element: Element): boolean =>
  !element.closest('[aria-hidden=true]') &&
  (element.checkVisibility({ visibilityProperty: true }) ||
    element instanceof HTMLOptionElement ||
    getComputedStyle(element).display === 'contents')

export const elementWithRef = (ref: string): Element | undefined =>
  [...refs].find(([element, it]) => it === ref && element.isConnected)?.[0]

function roleOf(element: Element): string | null {
  const isField =
    element instanceof HTMLInputElement || element.matches('[contenteditable]:not([contenteditable=false])')
  return getRole(element) ?? (isField ? 'textbox' : element instanceof HTMLCanvasElement ? 'canvas' : null)
}

/** A control, or something that a script has made clickable. */
export function isControl(element: Element): boolean {
  const hasPointer = (it: Element | null) => it !== null && getComputedStyle(it).cursor === 'pointer'
  return (
    CONTROLS.has(roleOf(element) ?? '') ||
    element.matches('summary, [onclick]') ||
    (hasPointer(element) && !hasPointer(element.parentElement))
  )
}

/** The page as assistive technology sees it: one line for each role, name and state. */
export function snapshot(): string {
  for (const element of refs.keys()) if (!element.isConnected) refs.delete(element)
  const lines: string[] = []
  let length = 0
  const add = (depth: number, line: string) => {
    length += line.length + 2 * depth + 3
    lines.push(`${'  '.repeat(depth)}- ${line}`)
  }

  let text = ''
  const endText = (depth: number) => {
    if (squeeze(text)) add(depth, `text: ${squeeze(text)}`)
    text = ''
  }
  function visit(node: Node, depth: number): void {
    if (node instanceof Text) text += node.data
    if (!(node instanceof Element) || length > MAX_LENGTH || !isShown(node)) return
    const role = roleOf(node)
    const isListed = !SILENT.has(role) || isControl(node)
    const isBlock =
      isListed || node.localName === 'br' || !getComputedStyle(node).display.startsWith('inline')
    if (isBlock) endText(depth)
    if (isListed) add(depth, lineOf(node, role))
    const isSpent = NAMED_BY_CONTENT.has(role ?? '') && !node.querySelector('a, button, input, select')
    const inner = isListed ? depth + 1 : depth
    const children =
      node instanceof HTMLSlotElement
        ? node.assignedNodes({ flatten: true })
        : (node.shadowRoot ?? node).childNodes
    if (!isSpent && !(node instanceof HTMLTextAreaElement)) for (const child of children) visit(child, inner)
    if (isBlock) endText(inner)
  }
  if (document.body) visit(document.body, 0)
  if (length > MAX_LENGTH) lines.push('… the rest of the page is left out.')
  return `Title: ${squeeze(document.title)}\n${lines.join('\n') || 'The page shows nothing.'}`
}

let lastRef = 0

function lineOf(element: Element, role: string | null): string {
  const name = role === 'row' ? '' : nameOf(element)
  const { checked, selected, value, type } = element as HTMLInputElement & HTMLOptionElement
  const holdsText =
    element.matches('input, textarea, select') && !['checkbox', 'radio', 'button', 'submit'].includes(type)
  if (isControl(element) && !refs.has(element)) refs.set(element, `e${++lastRef}`)
  const marks = [
    refs.get(element),
    holdsText && `value=${JSON.stringify(value.slice(0, MAX_TEXT))}`,
    (checked || element.ariaChecked === 'true') && 'checked',
    (selected || element.ariaSelected === 'true') && 'selected',
    element.ariaPressed === 'true' && 'pressed',
    element.ariaExpanded === 'true' && 'expanded',
    element.matches(':disabled, [aria-disabled=true]') && 'disabled',
  ].filter(Boolean)
  return [role ?? 'clickable', name && JSON.stringify(name), marks.length > 0 && `[${marks.join(', ')}]`]
    .filter(Boolean)
    .join(' ')
}
