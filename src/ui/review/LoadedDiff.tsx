import { createResource, ErrorBoundary, Show, Suspense, type JSX } from 'solid-js'
import { messageOf } from '../../fs/text'
import { DiffView } from '../kit/DiffView'
import type { Texts } from './texts'

export const NO_TEXT = 'There is no text to compare: this is a folder, a binary file or a very large one.'

/** A diff whose two sides have to be read first. `children` shows them in place of a plain diff. */
export function LoadedDiff(props: {
  path: string
  load(): Promise<Texts | undefined>
  children?: (texts: Texts) => JSX.Element
}) {
  const [texts] = createResource(() => props.load())
  return (
    <ErrorBoundary fallback={(error) => <small>This diff could not be read. {messageOf(error)}</small>}>
      <Suspense fallback={<small>Loading the diff…</small>}>
        <Show when={texts()} keyed fallback={<small>{NO_TEXT}</small>}>
          {(sides) => props.children?.(sides) ?? <DiffView path={props.path} {...sides} />}
        </Show>
      </Suspense>
    </ErrorBoundary>
  )
}
