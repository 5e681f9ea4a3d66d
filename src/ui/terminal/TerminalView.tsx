import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { createEffect, onSettled } from 'solid-js'
import { commandHistorySetting, screenReaderSetting } from '../../protocol/shell'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { Prompt, type PromptOptions } from './prompt'
import styles from './Terminal.module.css'
import { appearance } from './theme'

const HISTORY_LENGTH = 200
const SCROLLBACK_LINES = 10_000

export interface TerminalHandle {
  focus(): void
  interrupt(): void
}

interface Props extends Pick<PromptOptions, 'open' | 'onRunning' | 'onExit'> {
  hidden: boolean
  onReady(handle: TerminalHandle): void
}

export function TerminalView(props: Props) {
  const { settings, tree } = useProject()
  let element!: HTMLDivElement
  const terminal = new Terminal({ ...appearance(), convertEol: true, scrollback: SCROLLBACK_LINES })
  createEffect(
    () => settings.get(screenReaderSetting),
    (announces) => {
      terminal.options.screenReaderMode = announces
    },
  )

  onSettled(() => {
    const fit = new FitAddon()
    terminal.loadAddon(fit)
    terminal.open(element)
    const refit = () => element.offsetHeight > 0 && fit.fit()
    refit()
    const resizes = new ResizeObserver(refit)
    resizes.observe(element)

    const scheme = matchMedia('(prefers-color-scheme: dark)')
    const restyle = () => (terminal.options = appearance())
    scheme.addEventListener('change', restyle)

    const history = () => settings.get(commandHistorySetting)
    const prompt = new Prompt(terminal, {
      open: props.open,
      onRunning: props.onRunning,
      onExit: props.onExit,
      tree,
      history,
      remember(command) {
        const commands = [...history().filter((it) => it !== command), command]
        void attempt(() => settings.set(commandHistorySetting, commands.slice(-HISTORY_LENGTH)))
      },
    })
    terminal.attachCustomKeyEventHandler((event) =>
      event.key === 'Tab' ? !event.shiftKey && prompt.wantsTab() : isForTerminal(event, terminal),
    )
    props.onReady({ focus: () => terminal.focus(), interrupt: () => prompt.interrupt() })

    return () => {
      scheme.removeEventListener('change', restyle)
      resizes.disconnect()
      prompt.close()
      terminal.dispose()
    }
  })

  return <div ref={element} class={styles.view} hidden={props.hidden} />
}

/** Copy, paste and the app's own shortcuts are left to the page. */
function isForTerminal(
  { key, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent,
  terminal: Terminal,
): boolean {
  if (metaKey) return false
  if (!ctrlKey || altKey || key.length > 1) return true
  return !shiftKey && (key === 'c' ? !terminal.hasSelection() : 'adeluw'.includes(key))
}
