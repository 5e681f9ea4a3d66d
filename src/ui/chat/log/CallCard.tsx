import { dynamic } from '@solidjs/web'
import { Loading, Match, Show, Switch, type Component } from 'solid-js'
import type { Card } from '../../../chat/card'
import type { EntryOf } from '../../../chat/entry'
import { callSubject, readableArguments, rowsOf, type CallRow } from '../../../chat/view'
import { clipMiddle } from '../../../fs/text'
import { useProject, type Contribution } from '../../project-context'
import { ChecklistCard, DownloadCard, FindingsCard, TestsCard } from '../cards/Reports'
import { PlanCard } from '../cards/PlanCard'
import { useChat } from '../chat-context'
import { Fold, Paged } from '../Fold'
import { Markdown } from '../markdown/Markdown'
import { Output } from '../Verbatim'
import { Changes } from './Changes'
import styles from './Log.module.css'
import { Images } from './Messages'
import { WhatWasSent } from './WhatWasSent'

const STATUS_LABELS = { error: 'Failed', refused: 'Refused', denied: 'Denied', interrupted: 'Interrupted' }
const LIVE_OUTPUT = 4000

const CARDS: Contribution['cards'] = {
  plan: PlanCard,
  checklist: ChecklistCard,
  findings: FindingsCard,
  tests: TestsCard,
  download: DownloadCard,
  subagent: SubagentCard,
}

/** One line, which unfolds to the arguments and the result. A row never changes, so little here is reactive. */
export function CallCard(props: { row: CallRow }) {
  const { conversation } = useChat()
  const { call, result, entry, message } = props.row
  const output = () => conversation.turn()?.output(call.id)
  const failure = result && result.status !== 'ok' ? STATUS_LABELS[result.status] : undefined
  return (
    <div class={styles.call} data-status={result?.status ?? 'running'}>
      <Fold
        summary={
          <>
            <span class={styles.name}>{call.name}</span>
            <span class={[styles.subject, 'truncate']}>{callSubject(call)}</span>
            <span class={[styles.outcome, 'truncate']}>{failure ?? (result ? result.summary : '…')}</span>
          </>
        }
      >
        <div class={styles.details}>
          <Changes changes={result?.changes ?? []} open />
          <Show when={result?.text}>{(text) => <Output text={text()} />}</Show>
          <Images images={result?.images} />
          <div class={styles.spread}>
            <Fold summary="Arguments">
              <Output text={readableArguments(call)} />
            </Fold>
            <WhatWasSent reply={entry} message={message} />
          </div>
        </div>
      </Fold>
      {result ? (
        <Outcome result={result} />
      ) : (
        <Show when={output()}>{(text) => <Output text={text().slice(-LIVE_OUTPUT)} tail />}</Show>
      )}
    </div>
  )
}

/** What a result shows without being unfolded. */
function Outcome(props: { result: EntryOf<'result'> }) {
  const project = useProject()
  const viewOf = ({ kind }: Card) =>
    [...project.contributions().map((feature) => feature.cards), CARDS].find((cards) => cards?.[kind])?.[
      kind
    ] as Component<{ card: Card; entryId: string }> | undefined
  const View = dynamic(() => props.result.card && viewOf(props.result.card))
  return (
    <Switch>
      <Match when={props.result.card}>
        {(card) => (
          <Loading>
            <View card={card()} entryId={props.result.id} />
          </Loading>
        )}
      </Match>
      <Match when={props.result.status !== 'ok'}>
        <p class={styles.reason}>{clipMiddle(props.result.text, 400)}</p>
      </Match>
    </Switch>
  )
}

function SubagentCard(props: { card: Extract<Card, { kind: 'subagent' }> }) {
  return (
    <Fold class={styles.subagent} summary={`What the ${props.card.agent} subagent did`}>
      <div class={styles.details}>
        <Paged each={rowsOf(props.card.entries)}>
          {(row) => {
            // Its requests are not in this chat's log, so there is no message to describe them by.
            if (row.kind === 'call') return <CallCard row={{ ...row, message: undefined }} />
            return 'text' in row.entry ? <Markdown text={row.entry.text} /> : undefined
          }}
        </Paged>
      </div>
    </Fold>
  )
}
