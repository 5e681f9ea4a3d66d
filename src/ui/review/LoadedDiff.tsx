import type { JSX } from '@solidjs/web'
import { createMemo, Errored, Loading, Show, untrack } from 'solid-js'
import { DiffFailure, DiffView } from '../kit/DiffView'
import type { Texts } from './texts'

export const NO_TEXT = 'There is no text to compare: this is a folder, a binary file or a very large one.'

/** A diff whose two sides have to be read first. `children` shows them in place of a plain diff. */
export function LoadedDiff(props: {
  path: string
  load(): Promise<Texts | undefined>
  children?: (texts: Texts) => JSX.Element
}) {
  // Read once, whatever `load` looks at.
  const texts = createMemo(() => untrack(props.load))
  return (
    <Errored fallback={(error, reset) => <DiffFailure error={error()} onRetry={reset} />}>
      <Loading fallback={<small>Loading the diff…</small>}>
        <Show when={texts()} keyed fallback={<small>{NO_TEXT}</small>}>
          {(sides) => props.children?.(sides) ?? <DiffView path={props.path} {...sides} />}
        </Show>
      </Loading>
    </Errored>
  )
}
