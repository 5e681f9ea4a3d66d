import CircleCheck from '@lucide/solid/icons/circle-check'
import Circle from '@lucide/solid/icons/circle'
import Download from '@lucide/solid/icons/download'
import Hammer from '@lucide/solid/icons/hammer'
import { createMemo, For, Show } from 'solid-js'
import type { Card, ChecklistItem, TestResult } from '../../../chat/card'
import { findingsToMarkdown } from '../../../chat/transcript'
import { latestChecklist } from '../../../chat/view'
import { plural } from '../../../fs/text'
import { Button } from '../../kit/Button'
import { download } from '../../kit/download'
import { useChat } from '../chat-context'
import { CopyButton } from '../CopyButton'
import { Fold, Paged } from '../Fold'
import { FileLink } from '../markdown/FileLink'
import { Markdown } from '../markdown/Markdown'
import { Output } from '../Verbatim'
import styles from './cards.module.css'

type CardProps<Kind extends Card['kind']> = { card: Extract<Card, { kind: Kind }>; entryId: string }

export function Tick(props: { done: boolean }) {
  return (
    <Show when={props.done} fallback={<Circle class={styles.open} role="img" aria-label="To do" />}>
      <CircleCheck class={styles.done} role="img" aria-label="Done" />
    </Show>
  )
}

export function Checklist(props: { items: readonly ChecklistItem[] }) {
  return (
    <ul class={styles.checklist}>
      <For each={props.items} keyed={false}>
        {(item) => (
          <li>
            <Tick done={item().done} />
            {item().text}
          </li>
        )}
      </For>
    </ul>
  )
}

/** Each checklist takes the place of the one before it. */
export function ChecklistCard(props: CardProps<'checklist'>) {
  const chat = useChat()
  return (
    <Show when={latestChecklist(chat.rows()) === props.card}>
      <div class={styles.card}>
        <Checklist items={props.card.items} />
      </div>
    </Show>
  )
}

const VERDICTS = {
  pass: { label: 'Pass', tone: 'success' },
  concerns: { label: 'Concerns', tone: 'warning' },
  fail: { label: 'Fail', tone: 'danger' },
}
const SEVERITY_TONES = { high: 'danger', medium: 'warning', low: undefined }

export function FindingsCard(props: CardProps<'findings'>) {
  const chat = useChat()
  const report = () => props.card.report
  const fix = () =>
    chat.switchAndSend({ mode: 'build', text: `Fix these findings.\n\n${findingsToMarkdown(report())}` })
  return (
    <div class={styles.card} role="group" aria-label="Findings">
      <div class={styles.heading}>
        <h3>{plural(report().findings.length, 'finding')}</h3>
        <span class={styles.badge} data-tone={VERDICTS[report().verdict].tone}>
          {VERDICTS[report().verdict].label}
        </span>
        <CopyButton label="Copy findings" text={findingsToMarkdown(report())} />
      </div>
      <Markdown text={report().summary} />
      <Paged each={report().findings}>
        {({ severity, title, detail, path, line }) => (
          <div class={styles.finding}>
            <div class={styles.heading}>
              <h4>{title}</h4>
              <span class={styles.badge} data-tone={SEVERITY_TONES[severity]}>
                {severity}
              </span>
            </div>
            <Show when={path}>
              <FileLink path={path!} line={line}>
                <code>{line ? `${path}:${line}` : path}</code>
              </FileLink>
            </Show>
            <Markdown text={detail} />
          </div>
        )}
      </Paged>
      <Show when={report().findings.length > 0}>
        <div class={styles.buttons}>
          <Button variant="primary" icon={Hammer} disabled={!chat.canSend()} onClick={fix}>
            Fix in Build
          </Button>
        </div>
      </Show>
    </div>
  )
}

export function TestsCard(props: CardProps<'tests'>) {
  const byState = createMemo(() => Object.groupBy(props.card.tests, (test) => test.state))
  const tones = { failed: 'danger', passed: 'success', skipped: undefined }
  return (
    <div class={styles.card} role="group" aria-label="Test results">
      <div class={styles.heading}>
        <h3>{plural(props.card.tests.length, 'test')}</h3>
        <For each={(['failed', 'passed', 'skipped'] as const).filter((state) => byState()[state])}>
          {(state) => (
            <span class={styles.badge} data-tone={tones[state]}>
              {byState()[state]!.length} {state}
            </span>
          )}
        </For>
      </div>
      <Paged each={byState().failed ?? []}>{(test) => <Test test={test} />}</Paged>
      <For each={(['passed', 'skipped'] as const).filter((state) => byState()[state])}>
        {(state) => (
          <Fold summary={state === 'passed' ? 'What passed' : 'What was skipped'}>
            <Paged each={byState()[state]!}>{(test) => <Test test={test} />}</Paged>
          </Fold>
        )}
      </For>
    </div>
  )
}

function Test(props: { test: TestResult }) {
  return (
    <div>
      {props.test.name}{' '}
      <FileLink path={props.test.file}>
        <code>{props.test.file}</code>
      </FileLink>
      <Show when={props.test.error}>{(error) => <Output text={error()} />}</Show>
    </div>
  )
}

export function DownloadCard(props: CardProps<'download'>) {
  const save = () => download(props.card.name, new Blob([props.card.content], { type: props.card.mediaType }))
  return (
    <Button class={styles.option} icon={Download} onClick={save}>
      Download {props.card.name}
    </Button>
  )
}
