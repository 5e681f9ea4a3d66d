import { createEffect, createSignal, Index, onCleanup, Show, type Accessor } from 'solid-js'
import type { LanguageHint, Token } from './syntax'

/** The tokens of each line of `code`, once the highlighter has loaded. It never suspends. */
export function createHighlight(
  code: Accessor<string>,
  hint: Accessor<LanguageHint>,
): Accessor<Token[][] | undefined> {
  const [done, setDone] = createSignal<{ code: string; lines: Token[][] | undefined }>()
  createEffect(() => {
    const [text, language] = [code(), hint()]
    let isCurrent = true
    onCleanup(() => (isCurrent = false))
    import('./syntax')
      .then(({ highlight }) => (isCurrent ? highlight(text, language) : undefined))
      .then((lines) => isCurrent && setDone({ code: text, lines }))
      // Plain text is the right thing to show when a language cannot be fetched.
      .catch(() => {})
  })
  return () => (done()?.code === code() ? done()?.lines : undefined)
}

export function Tokens(props: { tokens: readonly Token[] }) {
  return <Index each={props.tokens}>{(token) => <span class={token().class}>{token().text}</span>}</Index>
}

/** Plain at once, then highlighted. Put it in a `pre`. */
export function Code(props: { code: string; language: LanguageHint }) {
  const lines = createHighlight(
    () => props.code,
    () => props.language,
  )
  return (
    <code>
      <Show when={lines()} fallback={props.code}>
        <Index each={lines()}>
          {(tokens, index) => (
            <>
              {index > 0 && '\n'}
              <Tokens tokens={tokens()} />
            </>
          )}
        </Index>
      </Show>
    </code>
  )
}
