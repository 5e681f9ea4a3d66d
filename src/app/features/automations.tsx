import { createEffect, createMemo, lazy, Loading, Show } from 'solid-js'
import { createAutomations } from '../../turns/automations'
import { createThreads, ThreadSwitch } from '../../ui/automations/ThreadSwitch'
import { toast } from '../../ui/kit/toast'
import type { Feature } from '../feature'

const AutomationList = lazy(() => import('../../ui/automations/AutomationList'))
const ProposalCard = lazy(() => import('../../ui/automations/ProposalCard'))

const feature: Feature = (project, { app, shared }) => {
  const { chats, desk } = project
  const automations = createAutomations({
    ...project,
    choice: () => app.mode.choice(),
    onError: (message) => toast(message, { tone: 'danger' }),
  })
  shared.set('onTestsFailed', () => automations.onTestsFailed())
  const threads = createThreads(project, automations)

  const waiting = createMemo(() =>
    automations.active()?.turn()?.prompts().length ? automations.active() : undefined,
  )
  createEffect(waiting, (run) => {
    if (!run || run === chats.current()) return
    const show = () => chats.select(run.info().id).then(() => desk.reveal('chat'))
    toast(`“${run.info().title}” is waiting for you.`, { action: { label: 'Show', run: show } })
  })

  return {
    services: {
      automations: { isOffered: ({ thread }) => thread === 'automations', open: async () => ({}) },
    },
    chatBanner: [
      () => (
        <ThreadSwitch
          threads={threads}
          activity={waiting() ? 'waiting' : automations.active() && 'running'}
        />
      ),
      () => (
        <Show when={threads.current() === 'automations'}>
          <Loading>
            <AutomationList automations={automations} />
          </Loading>
        </Show>
      ),
    ],
    cards: {
      automation: (props) => (
        <ProposalCard id={props.entryId} proposal={props.card.automation} automations={automations} />
      ),
    },
    commands: [{ title: 'Show automations', slash: 'automations', run: () => threads.show('automations') }],
  }
}

export default feature
