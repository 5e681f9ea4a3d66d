import X from '@lucide/solid/icons/x'
import { createMemo, Show } from 'solid-js'
import { liveEntries } from '../../chat/log'
import { planStates } from '../../chat/plan'
import { tourSetting } from '../../protocol/tour'
import { useApp } from '../app-context'
import { Button, IconButton } from '../kit/Button'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'

type ScriptedMode = 'ask' | 'plan' | 'assess'

interface Stage {
  text: string
  action?: { label: string; run(): unknown }
}

export function TourBanner(props: { messages: Record<ScriptedMode, string> }) {
  const [app, { chats }] = [useApp(), useProject()]
  const end = () => app.settings.set(tourSetting, undefined)

  const send = (mode: ScriptedMode, label: string) => ({
    label,
    run() {
      app.mode.choose(mode)
      return chats.current().send({ mode, text: props.messages[mode] })
    },
  })

  const stage = createMemo((last: Stage | undefined): Stage => {
    if (last && chats.current().turn()) return last
    const entries = liveEntries(chats.current().log())
    const status = planStates(entries).at(-1)?.status
    if (entries.some((entry) => entry.type === 'result' && entry.card?.kind === 'findings')) {
      const run = () => end().then(() => app.showSettings('model'))
      return {
        text: 'That is the whole path. Add a model to ask your own questions.',
        action: { label: 'Finish', run },
      }
    }
    if (status === 'waiting')
      return { text: '3 of 4: nothing is built until you click the button on the plan.' }
    if (status === 'building' || status === 'finished') {
      return { text: '4 of 4: Assess tests a throw-away copy.', action: send('assess', 'Assess it') }
    }
    return entries.some((entry) => entry.type === 'end')
      ? { text: '2 of 4: Plan mode ends with a plan that you can edit.', action: send('plan', 'Plan a fix') }
      : { text: '1 of 4: Ask mode can read, and cannot write.', action: send('ask', 'Ask a question') }
  })

  const actions = (
    <>
      <Show when={stage().action}>
        {(action) => (
          <Button
            variant="primary"
            size="small"
            disabled={chats.current().turn() !== undefined}
            onClick={() => void attempt(action().run)}
          >
            {action().label}
          </Button>
        )}
      </Show>
      <IconButton icon={X} size="small" label="End the tour" onClick={() => void attempt(end)} />
    </>
  )

  return (
    <Notice banner action={actions}>
      <strong>Tour.</strong> {stage().text}
      <br />
      <small>The replies are a script, not a model. The tool calls run for real.</small>
    </Notice>
  )
}
