import Bot from '@lucide/solid/icons/bot'
import ClipboardCheck from '@lucide/solid/icons/clipboard-check'
import Hammer from '@lucide/solid/icons/hammer'
import Lock from '@lucide/solid/icons/lock'
import MapIcon from '@lucide/solid/icons/map'
import MessageCircle from '@lucide/solid/icons/message-circle'
import PackagePlus from '@lucide/solid/icons/package-plus'
import Sparkles from '@lucide/solid/icons/sparkles'
import { dynamic, type JSX } from '@solidjs/web'
import { Show, type Component } from 'solid-js'
import { choiceLabel } from '../../chat/view'
import { isReadOnly, type ModeChoice } from '../../modes/table'
import styles from './ChatPanel.module.css'

export const MODE_ICONS: Record<ModeChoice, Component> = {
  auto: Sparkles,
  ask: MessageCircle,
  plan: MapIcon,
  prepare: PackagePlus,
  build: Hammer,
  agent: Bot,
  assess: ClipboardCheck,
}

/** Sets `--mode` for an element and all that is in it. */
export const modeColour = (choice: ModeChoice): JSX.CSSProperties => ({ '--mode': `var(--mode-${choice})` })

/** A mode's icon and name in its colour, with a lock if it is read-only. `routed`: Auto picked it. */
export function ModeLabel(props: { choice: ModeChoice; routed?: boolean }) {
  const Icon = dynamic(() => MODE_ICONS[props.choice])
  return (
    <span class={styles.modeLabel} style={modeColour(props.choice)}>
      <Icon />
      {props.routed ? `Auto · ${choiceLabel(props.choice)}` : choiceLabel(props.choice)}
      <Show when={props.choice !== 'auto' && isReadOnly(props.choice)}>
        <Lock class={styles.lock} role="img" aria-label="read-only" />
      </Show>
    </span>
  )
}
