import { createMemo, createSignal, onSettled, Show } from 'solid-js'
import type { LiveTurn } from '../../../protocol/conversation'
import { Notice } from '../../kit/Notice'
import { Approval, Question } from '../cards/Prompts'
import { Markdown } from '../markdown/Markdown'
import { modeColour } from '../ModeLabel'
import styles from './Log.module.css'
import { Reasoning } from './Messages'

/** What the running turn has that is not in the log yet. */
export function Live(props: { turn: LiveTurn }) {
  const prompt = createMemo(() => props.turn.prompts()[0])
  function activity() {
    const waiting = props.turn.prompts().length
    if (waiting > 0)
      return waiting > 1 ? `Waiting for you, with ${waiting - 1} more to come` : 'Waiting for you'
    return props.turn.writingCall() ? `Writing a call to ${props.turn.writingCall()}` : 'Working'
  }
  return (
    <div class={styles.live} style={modeColour(props.turn.mode)}>
      {/* A screen reader hears the reply once, when it is whole. */}
      <div class={styles.reply} aria-live="off">
        <Reasoning text={props.turn.reasoning()} />
        <Show when={props.turn.text()}>
          <Markdown text={props.turn.text()} isGrowing />
        </Show>
      </div>
      <Show when={props.turn.retry()}>{(retry) => <Countdown {...retry()} />}</Show>
      <Show when={prompt()} keyed>
        {(first) => (first.kind === 'approval' ? <Approval prompt={first} /> : <Question prompt={first} />)}
      </Show>
      <small class={styles.activity} aria-live="off">
        {activity()}
      </small>
    </div>
  )
}

function Countdown(props: { reason: string; at: number }) {
  const [now, setNow] = createSignal(Date.now())
  onSettled(() => {
    const timer = setInterval(() => setNow(Date.now()), 250)
    return () => clearInterval(timer)
  })
  const seconds = () => Math.ceil((props.at - now()) / 1000)
  return (
    <Notice tone="warning">
      {props.reason} <span aria-live="off">Trying again {seconds() > 0 ? `in ${seconds()} s` : 'now'}.</span>
    </Notice>
  )
}
