import type { GuestApi } from '../page-link'
import { elementWithRef, isControl, isShown, nameOf } from './snapshot'

const BUBBLING = { bubbles: true, cancelable: true, composed: true }

/** Sends the events that a person's click or typing would. */
export const act: GuestApi['act'] = (step) => {
  const element = find(step.target)
  if (element.matches(':disabled')) throw new Error(`"${step.target}" is disabled.`)
  element.scrollIntoView({ block: 'nearest', container: 'nearest' } as ScrollIntoViewOptions)
  if (step.action === 'click') click(element)
  else type(element, step.target, step.text)
}

/** By its ref in a snapshot, else by a control's name, else by the text that it shows. */
function find(target: string): Element {
  const wanted = target.trim().toLowerCase()
  if (/^e\d+$/.test(wanted)) {
    const element = elementWithRef(wanted)
    if (element) return element
    throw new Error(`${wanted} is not on the page now.`)
  }
  const shown = [...document.body.querySelectorAll('*')].filter(isShown)
  const controls = shown.filter(isControl)
  const hasText = (element: Element) => element.textContent.trim().toLowerCase() === wanted
  const found = [
    controls.filter((it) => nameOf(it).toLowerCase() === wanted),
    controls.filter((it) => nameOf(it).toLowerCase().includes(wanted)),
    shown.filter((it) => hasText(it) && ![...it.children].some(hasText)),
  ].find((matches) => matches.length > 0)
  if (found?.length === 1) return found[0]!
  const count = found ? `${found.length} elements match` : 'Nothing on the page matches'
  throw new Error(`${count} "${target}". Use a ref from the snapshot.`)
}

function click(element: Element): void {
  const { x, y, width, height } = element.getBoundingClientRect()
  const at = { ...BUBBLING, clientX: x + width / 2, clientY: y + height / 2, view: window, detail: 1 }
  const pointer = { ...at, pointerType: 'mouse', isPrimary: true }
  element.dispatchEvent(new PointerEvent('pointerdown', pointer))
  element.dispatchEvent(new MouseEvent('mousedown', at))
  element.dispatchEvent(new PointerEvent('pointerup', pointer))
  element.dispatchEvent(new MouseEvent('mouseup', at))
  element.dispatchEvent(new MouseEvent('click', at))
}

/** Replaces what a field holds. In a one-line field, a final newline presses Enter. */
function type(element: Element, target: string, written: string): void {
  const pressesEnter = element instanceof HTMLInputElement && written.endsWith('\n')
  const text = pressesEnter ? written.slice(0, -1) : written
  element.dispatchEvent(new FocusEvent('focusin', BUBBLING))
  if (element instanceof HTMLSelectElement) {
    const option = [...element.options].find(({ label, value }) => label === text || value === text)
    if (!option) throw new Error(`"${target}" has no option "${text}".`)
    option.selected = true
  } else if (element.matches('input:read-write, textarea:read-write, input[type=range], input[type=color]')) {
    // React wraps the element's own `value`, and takes what is set through that for no change.
    Reflect.set(Object.getPrototypeOf(element), 'value', text, element)
  } else if (element.matches(':read-write')) element.textContent = text
  else throw new Error(`"${target}" cannot be typed into.`)
  element.dispatchEvent(new InputEvent('input', { ...BUBBLING, inputType: 'insertText', data: text }))
  element.dispatchEvent(new Event('change', BUBBLING))
  // A framework may need this task to end before it holds the new text.
  if (pressesEnter) setTimeout(pressEnter, 0, element)
}

function pressEnter(field: HTMLInputElement): void {
  const press = (name: string) =>
    field.dispatchEvent(new KeyboardEvent(name, { ...BUBBLING, key: 'Enter', code: 'Enter', keyCode: 13 }))
  if (press('keydown') && press('keypress')) field.form?.requestSubmit()
  press('keyup')
}
