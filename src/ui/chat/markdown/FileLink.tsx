import { createMemo, type ParentProps } from 'solid-js'
import { useProject } from '../../project-context'
import type { Place } from './links'
import styles from './Markdown.module.css'

/** Opens the place in the editor. While there is no such file it has no address, and so is plain text. */
export function FileLink(props: ParentProps<Place>) {
  const project = useProject()
  const path = createMemo(() =>
    [props.path, props.path.normalize('NFC'), props.path.normalize('NFD')].find(
      (spelling) => (project.tree().get(spelling)?.mode ?? 'folder') !== 'folder',
    ),
  )
  function open(event: MouseEvent) {
    event.preventDefault()
    if (path()) project.desk.openFile(path()!, props.line)
  }
  return (
    <a class={styles.file} href={path() && '#'} onClick={open}>
      {props.children}
    </a>
  )
}
