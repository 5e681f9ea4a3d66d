import { createMemo, Show, untrack } from 'solid-js'
import type { EntryOf } from '../../chat/entry'
import { useChat } from '../chat/chat-context'
import { chargesIn, describeTotal, formatCost, formatTokens, totalOf } from './spending'

export function TurnCost(props: { end: EntryOf<'end'> }) {
  const { conversation } = useChat()
  const total = createMemo(() => {
    // A turn that has ended never changes, so later entries are no reason to add it up again.
    const log = untrack(() => conversation.log())
    const positionOf = (id: string) => log.findLastIndex((entry) => entry.id === id)
    return totalOf(chargesIn(log.slice(positionOf(props.end.turn), positionOf(props.end.id))))
  })
  const parts = () => {
    const { input, output, cacheRead, requests, uncounted } = total()
    return [
      uncounted < requests && `${formatTokens(input + output)} tokens`,
      cacheRead > 0 && `${Math.round((100 * cacheRead) / input)}% cached`,
      formatCost(total()),
    ]
  }
  return (
    <Show when={total().requests > 0}>
      <small title={describeTotal(total())}>{parts().filter(Boolean).join(' · ')}</small>
    </Show>
  )
}
