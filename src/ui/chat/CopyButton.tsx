import Check from '@lucide/solid/icons/check'
import Copy from '@lucide/solid/icons/copy'
import { createSignal } from 'solid-js'
import { IconButton } from '../kit/Button'
import { attempt } from '../kit/toast'

const CONFIRMED_MS = 1500

export function CopyButton(props: { label: string; text: string }) {
  const [isCopied, setCopied] = createSignal(false)
  async function copy() {
    await navigator.clipboard.writeText(props.text)
    setCopied(true)
    setTimeout(() => setCopied(false), CONFIRMED_MS)
  }
  return (
    <IconButton
      size="small"
      icon={isCopied() ? Check : Copy}
      label={isCopied() ? 'Copied' : props.label}
      onClick={() => void attempt(copy)}
    />
  )
}
