import { createSignal, onCleanup, Show } from 'solid-js'
import { messageOf } from '../../fs/text'
import type { Progress as Step } from '../../protocol/workspace'
import { Button } from '../kit/Button'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import styles from './storage.module.css'

type Job = ReturnType<typeof createJob>

/** Long work, one piece at a time. It is cancelled when its panel closes. */
export function createJob() {
  const [step, setStep] = createSignal<Step>()
  const [error, setError] = createSignal<string>()
  let running: AbortController | undefined
  onCleanup(() => running?.abort())
  return {
    step,
    error,
    isRunning: () => step() !== undefined,
    cancel: () => running?.abort(),
    async run(work: (onProgress: (step: Step) => void, signal: AbortSignal) => Promise<void>): Promise<void> {
      if (running) return
      const { signal } = (running = new AbortController())
      setError()
      setStep({ label: 'Starting', done: 0 })
      try {
        await work((next) => void setStep(next), signal)
      } catch (failure) {
        if (!signal.aborted) setError(messageOf(failure))
      }
      running = undefined
      setStep()
    },
  }
}

export function JobProgress(props: { job: Job }) {
  return (
    <>
      <Show when={props.job.step()}>
        {(step) => (
          <div class={styles.job}>
            <Progress {...step()} />
            <Button onClick={() => props.job.cancel()}>Cancel</Button>
          </div>
        )}
      </Show>
      <Show when={props.job.error()}>{(error) => <Notice tone="danger">{error()}</Notice>}</Show>
    </>
  )
}
