import X from 'lucide-solid/icons/x'
import { onCleanup, onMount, type ParentProps } from 'solid-js'
import { IconButton } from './Button'
import styles from './Dialog.module.css'

/** A bare modal, open for as long as it is rendered. It traps the focus, and hands it back when it goes. */
export function Modal(props: ParentProps<{ label: string; class?: string; onClose(): void }>) {
  let dialog!: HTMLDialogElement
  const opener = document.activeElement
  onMount(() => dialog.showModal())
  onCleanup(() => {
    dialog.close()
    if (opener instanceof HTMLElement) opener.focus()
  })
  return (
    <dialog
      ref={dialog}
      class={`${styles.modal} ${props.class ?? ''}`}
      aria-label={props.label}
      // A file input's `cancel` bubbles up to here as well.
      onCancel={(event) => event.target === dialog && props.onClose()}
      onMouseDown={(event) => {
        if (event.target !== dialog) return
        event.preventDefault()
        props.onClose()
      }}
    >
      {props.children}
    </dialog>
  )
}

/** Wrap it in `Show`. The control with `autofocus` gets the focus. */
export function Dialog(props: ParentProps<{ title: string; size?: 'wide'; onClose(): void }>) {
  return (
    <Modal label={props.title} class={props.size && styles.wide} onClose={props.onClose}>
      <div class={styles.header}>
        <h2>{props.title}</h2>
        <IconButton icon={X} label="Close" onClick={() => props.onClose()} />
      </div>
      <div class={styles.body}>{props.children}</div>
    </Modal>
  )
}

/** The row of buttons that ends a dialog. */
export function DialogActions(props: ParentProps) {
  return <div class={styles.actions}>{props.children}</div>
}
