import type { ITerminalOptions } from '@xterm/xterm'

const COLOURS = {
  red: '--danger',
  green: '--success',
  yellow: '--warning',
  blue: '--mode-ask',
  magenta: '--mode-plan',
  cyan: '--mode-prepare',
}

/** The terminal's look, from the design tokens as they are now. */
export function appearance(): ITerminalOptions {
  const style = getComputedStyle(document.documentElement)
  const token = (name: string) => style.getPropertyValue(name)
  const colours = Object.entries(COLOURS).flatMap(([name, variable]) => [
    [name, token(variable)],
    [`bright${name[0]!.toUpperCase()}${name.slice(1)}`, token(variable)],
  ])
  return {
    fontFamily: token('--font-mono'),
    fontSize: Number.parseFloat(token('--text-code')),
    lineHeight: 1.25,
    minimumContrastRatio: 4.5,
    theme: {
      ...Object.fromEntries(colours),
      background: token('--bg'),
      foreground: token('--text'),
      cursor: token('--text'),
      cursorAccent: token('--bg'),
      brightBlack: token('--text-faint'),
      selectionBackground: token('--accent'),
    },
  }
}
