import Binary from '@lucide/solid/icons/binary'
import FileSymlink from '@lucide/solid/icons/file-symlink'
import FileQuestion from '@lucide/solid/icons/file-x'
import {
  createDeferred,
  createEffect,
  createMemo,
  createSignal,
  Match,
  Show,
  Switch,
  untrack,
} from 'solid-js'
import { formatBytes } from '../../fs/limits'
import { basename } from '../../fs/path'
import { decodeText, isBinary } from '../../fs/text'
import { downloadFile } from '../files/operations'
import { Button } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import styles from './Editor.module.css'
import { imageType, MAX_EDITED_BYTES } from './file-kind'
import { ImageView } from './ImageView'
import type { OpenFiles } from './open-files'
import { createBuffer, TextEditor } from './TextEditor'

/** Shows one path for as long as it lives, as whatever kind of file is there. */
export function FileView(props: { path: string; files: OpenFiles }) {
  const project = useProject()
  const { path, files } = props
  const entry = createMemo(() => project.tree().get(path))
  const isSvg = imageType(path) === 'image/svg+xml'
  const [showsSource, setShowsSource] = createSignal(untrack(files.arrival)?.line !== undefined)
  const asImage = () => (isSvg && showsSource() ? undefined : imageType(path))
  const isTooLarge = () => (entry()?.size ?? 0) > MAX_EDITED_BYTES

  // A buffer follows the stored file by itself, so nothing is read for it here.
  const needed = createMemo(() => !isTooLarge() && (asImage() || !files.bufferOf(path)) && entry()?.hash)
  const file = createDeferred(() => (needed() ? project.access.files.read(path) : undefined), {
    loadingValue: undefined,
  })
  const text = createMemo(() => {
    const read = file()
    return read && read.entry.mode !== 'symlink' && !isBinary(read.bytes) ? read : undefined
  })
  createEffect(text, (read) => {
    if (read && !files.bufferOf(path)) files.keep(createBuffer(project, path, read))
  })

  const downloadButton = () => (
    <Button onClick={() => void attempt(() => downloadFile(project, path))}>Download</Button>
  )
  return (
    <>
      <Show when={isSvg && files.bufferOf(path)}>
        <Button class={styles.flip} size="small" onClick={() => setShowsSource(!showsSource())}>
          {showsSource() ? 'Show image' : 'Show source'}
        </Button>
      </Show>
      <Switch>
        <Match when={!asImage() && files.bufferOf(path)} keyed>
          {(buffer) => <TextEditor buffer={buffer} files={files} />}
        </Match>
        <Match when={!entry()?.hash}>
          <Empty icon={FileQuestion} title={`There is no file at ${path}`}>
            It may have been moved or deleted. Look for it in Files.
          </Empty>
        </Match>
        <Match when={isTooLarge()}>
          <Empty icon={Binary} title="This file is too large to show" action={downloadButton()}>
            It is {formatBytes(entry()!.size)}, and the editor opens files of up to{' '}
            {formatBytes(MAX_EDITED_BYTES)}.
          </Empty>
        </Match>
        <Match when={file()?.entry.mode === 'symlink'}>
          <Empty icon={FileSymlink} title="This is a symbolic link">
            It points to <code>{decodeText(file()!.bytes)}</code>. Open that file to change it.
          </Empty>
        </Match>
        <Match when={file() && asImage()}>
          {(type) => <ImageView name={basename(path)} type={type()} bytes={file()!.bytes} />}
        </Match>
        <Match when={file() && !text()}>
          <Empty icon={Binary} title="This is a binary file" action={downloadButton()}>
            It is {formatBytes(entry()!.size)}. Download it to open it in another program.
          </Empty>
        </Match>
      </Switch>
    </>
  )
}
