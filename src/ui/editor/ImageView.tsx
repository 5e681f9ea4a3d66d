import { createEffect, createSignal, Show } from 'solid-js'
import { formatBytes } from '../../fs/limits'
import styles from './Editor.module.css'

/** A data URL, since an SVG behind a blob URL would have our origin if it were opened in a tab of its own. */
export function ImageView(props: { name: string; type: string; bytes: Uint8Array }) {
  const [url, setUrl] = createSignal<string>()
  const [caption, setCaption] = createSignal('')
  createEffect(
    () => new Blob([props.bytes as BlobPart], { type: props.type }),
    (image) => {
      const reader = new FileReader()
      reader.onload = () => setUrl(reader.result as string)
      reader.readAsDataURL(image)
      return () => reader.abort()
    },
  )
  return (
    <figure class={styles.image}>
      <Show when={url()}>
        <img
          src={url()}
          alt={props.name}
          onLoad={({ currentTarget: image }) =>
            setCaption(`${image.naturalWidth} × ${image.naturalHeight} · ${formatBytes(props.bytes.length)}`)
          }
          onError={() => setCaption('This image is damaged, or of a kind that this browser cannot show.')}
        />
      </Show>
      <figcaption>{caption()}</figcaption>
    </figure>
  )
}
