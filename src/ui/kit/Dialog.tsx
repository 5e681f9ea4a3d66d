import X from '@lucide/solid/icons/x'
import { createSignal, onSettled, type ParentProps } from 'solid-js'
import { IconButton } from './Button'
import styles from './Dialog.module.css'

const [slots, setSlots] = createSignal<HTMLElement[]>([], { ownedWrite: true })

/** Where to put what must stay usable, since everything outside the top modal is inert. */
export const topLayer = (): HTMLElement => slots().at(-1) ?? document.body

/** A bare modal, open for as long as it is rendered. It traps the focus, and hands it back when it goes. */
export function Modal(props: ParentProps<{ label: string; class?: string; onClose(): void }>) {
  let dialog!: HTMLDialogElement
  let slot!: HTMLDivElement
  onSettled(() => {
    const opener = document.activeElement
    dialog.showModal()
    setSlots((all) => [...all, slot])
    return () => {
      dialog.close()
      setSlots((all) => all.filter((it) => it !== slot))
      if (opener instanceof HTMLElement) opener.focus()
    }
  })

  /** Only Escape and the backdrop have the dialog itself as their target. Its owner decides whether it goes. */
  function dismiss(event: Event) {
    if (event.target !== dialog) return
    event.preventDefault()
    props.onClose()
  }

  return (
    <dialog
      ref={dialog}
      class={[styles.modal, props.class]}
      aria-label={props.label}
      onCancel={dismiss}
      onMouseDown={dismiss}
    >
      {props.children}
      <div ref={slot} />
    </dialog>
  )
}

/** Wrap it in `Show`. The control with `autofocus` gets the focus. */
export function Dialog(props: ParentProps<{ title: string; size?: 'wide'; onClose(): void }>) {
  return (
    <Modal label={props.title} class={props.size && styles.wide} onClose={() => props.onClose()}>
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
