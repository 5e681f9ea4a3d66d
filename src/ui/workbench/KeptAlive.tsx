import { createMemo, Show, type ParentProps } from 'solid-js'
import { Panel } from '../kit/Panel'

/** A tab's panel. It is mounted when it is first shown, and only hidden after that. */
export function KeptAlive(props: ParentProps<{ name: string; shown: boolean }>) {
  const wasShown = createMemo<boolean>((before) => before || props.shown)
  return (
    <Show when={wasShown()}>
      <Panel name={props.name} role="tabpanel" aria-label={`${props.name} panel`} hidden={!props.shown}>
        {props.children}
      </Panel>
    </Show>
  )
}
