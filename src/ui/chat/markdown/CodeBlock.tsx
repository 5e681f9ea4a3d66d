import { createSignal, onSettled, Show } from 'solid-js'
import { messageOf } from '../../../fs/text'
import { Button } from '../../kit/Button'
import { Code } from '../../kit/Code'
import { Notice } from '../../kit/Notice'
import { useProject } from '../../project-context'
import { CopyButton } from '../CopyButton'
import styles from './Markdown.module.css'
import { applySuggestion, parseSuggestion, type SuggestedFile } from './suggestion'

/** In characters. Building the spans of more than this would stall typing. */
const MAX_HIGHLIGHTED = 12_000

export function CodeBlock(props: { code: string; fence: string; isGrowing?: boolean; suggests?: boolean }) {
  let block!: HTMLDivElement
  // Highlighting is most of the cost of a reply, so it waits until the code is on screen.
  const [wasSeen, setSeen] = createSignal(false)
  onSettled(() => {
    const observer = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setSeen(true))
    observer.observe(block)
    return () => observer.disconnect()
  })
  const suggested = () =>
    props.suggests && /^(diff|patch)$/i.test(props.fence) ? parseSuggestion(props.code) : []
  const [failure, setFailure] = createSignal<string>()

  return (
    <div ref={block} class={styles.code}>
      <div class={styles.codeBar}>
        <small class="truncate">{props.fence}</small>
        <Show when={suggested().length > 0}>
          <Apply files={suggested()} onOutcome={setFailure} />
        </Show>
        <CopyButton label="Copy code" text={props.code} />
      </div>
      <pre tabindex={0}>
        <Show
          when={wasSeen() && props.fence && props.code.length <= MAX_HIGHLIGHTED && !props.isGrowing}
          fallback={<code>{props.code}</code>}
        >
          <Code code={props.code} language={{ fence: props.fence }} />
        </Show>
      </pre>
      <Show when={failure()}>
        <Notice tone="danger">{failure()} Nothing was changed.</Notice>
      </Show>
    </div>
  )
}

/** The write is the user's own, under their grant, so it is in no turn's receipt. */
function Apply(props: { files: SuggestedFile[]; onOutcome(failure: string | undefined): void }) {
  const project = useProject()
  const [state, setState] = createSignal<'ready' | 'applying' | 'applied'>('ready')
  async function apply() {
    setState('applying')
    try {
      await project.desk.flush()
      await applySuggestion(props.files, project.access.files)
      setState('applied')
      props.onOutcome(undefined)
    } catch (error) {
      setState('ready')
      props.onOutcome(messageOf(error))
    }
  }
  return (
    <Button size="small" disabled={state() !== 'ready' || !project.writable()} onClick={() => void apply()}>
      {state() === 'applied' ? 'Applied' : 'Apply'}
    </Button>
  )
}
