import { createDeferred, For, onCleanup, Show, type Accessor } from 'solid-js'
import type { LanguageHint, Token } from './syntax'

/** The tokens of each line of `code`, once the highlighter has loaded. It never suspends. */
export function createHighlight(
  code: Accessor<string>,
  hint: Accessor<LanguageHint>,
): Accessor<Token[][] | undefined> {
  const done = createDeferred<{ code: string; lines: Token[][] | undefined } | undefined>(
    async () => {
      const [text, language] = [code(), hint()]
      let isCurrent = true
      onCleanup(() => (isCurrent = false))
      const lines = await import('./syntax')
        .then(({ highlight }) => (isCurrent ? highlight(text, language) : undefined))
        // Plain text is the right thing to show when a language cannot be fetched.
        .catch(() => undefined)
      return { code: text, lines }
    },
    { loadingValue: undefined },
  )
  return () => (done()?.code === code() ? done()?.lines : undefined)
}

export function Tokens(props: { tokens: readonly Token[] }) {
  return (
    <For each={props.tokens}>
      {({ class: name, text }) => (name ? <span class={name}>{text}</span> : text)}
    </For>
  )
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
        <For each={lines()} keyed={false}>
          {(tokens, index) => (
            <>
              {index > 0 && '\n'}
              <Tokens tokens={tokens()} />
            </>
          )}
        </For>
      </Show>
    </code>
  )
}
