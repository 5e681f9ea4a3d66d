// A shortcut is written as in `Mod+Shift+F`. Mod is Command on Apple's systems, and Ctrl elsewhere.

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent)

const KEY_CAPS: Record<string, string> = IS_APPLE
  ? { Mod: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' }
  : { Mod: 'Ctrl' }

export const keyCaps = (shortcut: string): string[] => shortcut.split('+').map((key) => KEY_CAPS[key] ?? key)

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const held = shortcut.replace('Mod', IS_APPLE ? 'Meta' : 'Ctrl').split('+')
  const key = held.pop()!.toLowerCase()
  // With Option, or on a non-Latin layout, `key` is some other character, so the key's place counts instead.
  const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, '')
  // Many layouts need Shift to type punctuation at all.
  const shiftFits = event.shiftKey === held.includes('Shift') || (/^\W$/.test(key) && event.shiftKey)
  return (
    pressed.toLowerCase() === key &&
    shiftFits &&
    event.ctrlKey === held.includes('Ctrl') &&
    event.metaKey === held.includes('Meta') &&
    event.altKey === held.includes('Alt')
  )
}
