import { createSignal, For, onSettled, Show, type ParentProps } from 'solid-js'
import { readableArguments } from '../../../chat/view'
import { agreementKeys } from '../../../modes/decide'
import type { Approval as Answer, ProposedDiff } from '../../../protocol/agent'
import type { Prompt } from '../../../protocol/conversation'
import { Button } from '../../kit/Button'
import { DiffView } from '../../kit/DiffView'
import { Fold, Paged } from '../Fold'
import { NO_TEXT } from '../../review/LoadedDiff'
import { FileFold } from '../log/Changes'
import { Markdown } from '../markdown/Markdown'
import { Exact, Output } from '../Verbatim'
import styles from './cards.module.css'

const OPEN_DIFFS = 5

/** The second click of a double click would answer the next prompt, unseen. */
const onSingleClick = (answer: () => void) => (event: MouseEvent) => event.detail < 2 && answer()

/** Picks up the focus that went with the last prompt's button. It never takes it from where the user types. */
function PromptCard(props: ParentProps<{ label: string }>) {
  let card!: HTMLDivElement
  onSettled(() => {
    if (document.activeElement === document.body) card.focus({ preventScroll: true })
  })
  return (
    <div ref={card} class={styles.card} role="group" aria-label={props.label} tabindex={-1} data-waiting>
      {props.children}
    </div>
  )
}

export function Approval(props: { prompt: Extract<Prompt, { kind: 'approval' }> }) {
  const { request } = props.prompt
  const [reason, setReason] = createSignal('')
  const answer = (approval: Answer) => props.prompt.answer(approval)
  const deny = () => answer({ allow: false, reason: reason().trim() || undefined })
  const covers = request.keys.includes(agreementKeys.everyEdit) ? 'Covers changes to any file' : undefined
  const showsEffect = request.diffs.length + request.commands.length > 0
  return (
    <PromptCard label="Approval">
      <h3>
        <code>{request.tool}</code> needs your approval
      </h3>
      <For each={request.reasons}>{(why) => <p class={styles.warning}>{why}</p>}</For>
      <Commands commands={request.commands} />
      <Show when={request.diffs.length > 0}>
        <div>
          <Paged each={request.diffs}>
            {(diff, index) => <Proposed diff={diff} open={index() < OPEN_DIFFS} />}
          </Paged>
        </div>
      </Show>
      <Show when={!showsEffect || request.reasons.length > 0}>
        <Fold summary="Arguments" open={!showsEffect}>
          <Output text={readableArguments(request)} />
        </Fold>
      </Show>
      <div class={styles.buttons}>
        <Button
          variant="primary"
          onClick={onSingleClick(() => answer({ allow: request.lasts === 'project' ? 'always' : 'once' }))}
        >
          Allow
        </Button>
        <Show when={request.lasts === 'chat'}>
          <Button title={covers} onClick={onSingleClick(() => answer({ allow: 'turn' }))}>
            Yes for this turn
          </Button>
          <Button title={covers} onClick={onSingleClick(() => answer({ allow: 'always' }))}>
            Yes for this chat
          </Button>
        </Show>
        <Show when={request.lasts === 'project'}>
          <small>Your yes holds for this project.</small>
        </Show>
      </div>
      <div class={styles.buttons}>
        <Button onClick={onSingleClick(deny)}>Deny</Button>
        <input
          aria-label="Reason"
          placeholder="Tell the model why not (optional)"
          onInput={(event) => setReason(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && deny()}
        />
      </div>
    </PromptCard>
  )
}

export function Commands(props: { commands: readonly string[] }) {
  return (
    <For each={props.commands}>
      {(command) => (
        <div class={styles.command}>
          <Exact text={command} />
        </div>
      )}
    </For>
  )
}

function Proposed(props: { diff: ProposedDiff; open: boolean }) {
  const { path, from, action, before, after } = props.diff
  const hasText =
    (action === 'create' || before !== undefined) && (action === 'delete' || after !== undefined)
  return (
    <FileFold path={from ? `${from} → ${path}` : path} action={action} open={props.open && action !== 'move'}>
      <Show
        when={hasText}
        fallback={<small>{action === 'move' ? 'Its content stays the same.' : NO_TEXT}</small>}
      >
        <DiffView path={path} before={before ?? ''} after={after ?? ''} />
      </Show>
    </FileFold>
  )
}

/** An answer goes to the model as text. It is never read as a command, so no option can change the mode. */
export function Question(props: { prompt: Extract<Prompt, { kind: 'question' }> }) {
  const [text, setText] = createSignal('')
  return (
    <PromptCard label="Question">
      <Markdown text={props.prompt.request.question} />
      <For each={props.prompt.request.options}>
        {(option) => (
          <Button class={styles.option} onClick={onSingleClick(() => props.prompt.answer(option))}>
            {option}
          </Button>
        )}
      </For>
      <form
        class={styles.buttons}
        onSubmit={(event) => {
          event.preventDefault()
          props.prompt.answer(text().trim())
        }}
      >
        <input
          aria-label="Your answer"
          placeholder="Your own answer"
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit" disabled={!text().trim()}>
          Answer
        </Button>
      </form>
    </PromptCard>
  )
}
