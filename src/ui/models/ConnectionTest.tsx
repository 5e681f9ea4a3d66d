import { createEffect, createMemo, createSignal, Match, onCleanup, Switch } from 'solid-js'
import type { ModelConfig } from '../../protocol/model'
import type { Diagnosis, ModelServices } from '../../protocol/model-services'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import { attempt } from '../kit/toast'

type TestState = Diagnosis | 'running' | undefined

/** A result stands only for as long as the server, the key and the model stay the same. */
export function createConnectionTest(
  services: ModelServices,
  config: () => ModelConfig,
  onResult: (diagnosis: Diagnosis) => void,
) {
  const [state, setState] = createSignal<TestState>()
  let request: AbortController | undefined

  function cancel(): void {
    request?.abort()
    setState(undefined)
  }
  const subject = createMemo(() => `${config().baseUrl} ${config().apiKey} ${config().name}`)
  createEffect(subject, cancel, { defer: true })
  onCleanup(() => request?.abort())

  async function run(): Promise<void> {
    const { signal } = (request = new AbortController())
    const tested = config()
    setState('running')
    const diagnosis = await attempt(() => services.test(tested, signal))
    if (signal.aborted) return
    setState(diagnosis)
    if (diagnosis) onResult(diagnosis)
  }

  return { state, cancel, run: () => void run() }
}

export function TestResult(props: { state: TestState }) {
  const diagnosis = () => (props.state === 'running' ? undefined : props.state)
  const size = () => diagnosis()?.contextWindow?.toLocaleString('en')
  let box!: HTMLDivElement
  createEffect(
    () => props.state,
    (state) => {
      if (state) box.scrollIntoView({ block: 'nearest' })
    },
  )
  return (
    <div ref={box} hidden={!props.state}>
      <Switch>
        <Match when={props.state === 'running'}>
          <Progress label="Waiting for a reply. If the browser asks about the local network, allow it." />
        </Match>
        <Match when={diagnosis()?.trouble}>
          {(trouble) => (
            <Notice tone="danger">
              <strong>{trouble().problem}</strong> {trouble().fix}
            </Notice>
          )}
        </Match>
        <Match when={diagnosis()}>
          <Notice>
            <strong>It works, and calls tools.</strong>{' '}
            {size()
              ? `Its context window holds ${size()} tokens.`
              : 'The server does not tell its context window. If you know it, enter it under Limits and price.'}
          </Notice>
        </Match>
      </Switch>
    </div>
  )
}
