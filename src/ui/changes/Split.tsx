import ArrowLeft from '@lucide/solid/icons/arrow-left'
import type { JSX } from '@solidjs/web'
import type { ParentProps } from 'solid-js'
import { Button } from '../kit/Button'
import styles from './Changes.module.css'

/** A list beside its detail. Where there is room for only one, `isOpen` chooses the detail. */
export function Split(props: ParentProps<{ list: JSX.Element; isOpen: boolean; onBack(): void }>) {
  return (
    <div class={styles.split} data-open={props.isOpen}>
      <div class={styles.side}>{props.list}</div>
      <div class={styles.detail}>
        <Button
          class={styles.back}
          size="small"
          variant="ghost"
          icon={ArrowLeft}
          onClick={() => props.onBack()}
        >
          Back to the list
        </Button>
        {props.children}
      </div>
    </div>
  )
}
