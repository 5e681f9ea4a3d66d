import { createMemo, Show, type ParentProps } from 'solid-js'
import { useProject } from '../../project-context'
import type { Place } from './links'
import styles from './Markdown.module.css'

/** Opens the place in the editor. Where there is no such file, it is only its children. */
export function FileLink(props: ParentProps<Place>) {
  const project = useProject()
  const path = createMemo(() =>
    [props.path, props.path.normalize('NFC'), props.path.normalize('NFD')].find(
      (spelling) => (project.tree().get(spelling)?.mode ?? 'folder') !== 'folder',
    ),
  )
  function open(event: MouseEvent) {
    event.preventDefault()
    project.desk.openFile(path()!, props.line)
  }
  return (
    <Show when={path()} fallback={props.children}>
      <a class={styles.file} href="#" onClick={open}>
        {props.children}
      </a>
    </Show>
  )
}
