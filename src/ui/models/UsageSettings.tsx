import { createDeferred, createMemo, createSignal, For, Loading, Show, untrack } from 'solid-js'
import type { LogEntry } from '../../chat/entry'
import { presetOf } from '../../protocol/presets'
import { spendingCapSetting } from '../../protocol/settings'
import { Stack } from '../kit/Field'
import { NumberField } from '../kit/NumberField'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import styles from './models.module.css'
import { chargesIn, describeTotal, formatCost, formatTokens, totalOf, type Charge } from './spending'

type Group = readonly [name: string, charges: Charge[]]

const modelName = ({ model }: Charge): string =>
  model ? `${model.name} (${presetOf(model.provider).label})` : 'Replies that were cut off'

export function UsageSettings(props: { loadLog(chat: string): Promise<LogEntry[]> }) {
  const { settings, chats } = useProject()
  const byChat = createDeferred(async () => {
    const groups: Group[] = []
    // One log at a time, and only its figures are kept: together they can be very large.
    for (const { id, title } of chats.list()) {
      const charges = chargesIn(await props.loadLog(id))
      groups.push([title, charges.map(({ model, usage }) => ({ model, usage }))])
    }
    return groups.filter(([, charges]) => charges.length > 0)
  })
  const all = createMemo(() => byChat().flatMap(([, charges]) => charges))

  function setCap(dollars: number | undefined): void {
    if (dollars === undefined || dollars > 0) void attempt(() => settings.set(spendingCapSetting, dollars))
  }

  return (
    <Stack>
      <SpendingCap value={settings.get(spendingCapSetting)} onChange={setCap} />
      <Loading>
        <Show when={all().length > 0} fallback={<p>Tokens and cost show here once a model has answered.</p>}>
          <UsageTable
            heading="Total"
            groups={[
              ['This chat', chargesIn(chats.current().log())],
              ['This project', all()],
            ]}
          />
          <UsageTable heading="By model" groups={[...Map.groupBy(all(), modelName)]} />
          <UsageTable heading="By chat" groups={byChat()} />
          <Show when={totalOf(all()).unpriced > 0}>
            <Notice>
              A cost is unknown where there is no price or no token count, and the cap cannot count it. Give a
              model its price under Models, Limits and price.
            </Notice>
          </Show>
          <small>
            Costs come from list prices unless the provider reports them. Its bill has the last word.
          </small>
        </Show>
      </Loading>
    </Stack>
  )
}

function SpendingCap(props: { value: number | undefined; onChange(dollars: number | undefined): void }) {
  // On the way to "0.5" the field holds "0", which is no cap and must not be stored.
  const [typed, setTyped] = createSignal(untrack(() => props.value))
  return (
    <div class={styles.cap}>
      <NumberField
        label="Spending cap for a turn"
        hint="In US dollars. A turn stops before its next request once it has spent this much."
        error={(typed() ?? 1) <= 0 ? 'Enter more than 0, or leave it empty for no cap.' : undefined}
        placeholder="None"
        min={0}
        value={typed()}
        onInput={(dollars) => props.onChange(setTyped(dollars))}
      />
    </div>
  )
}

function UsageTable(props: { heading: string; groups: readonly Group[] }) {
  return (
    <table class={styles.usage}>
      <thead>
        <tr>
          <For each={[props.heading, 'In', 'Cached', 'Out', 'Cost']}>{(it) => <th scope="col">{it}</th>}</For>
        </tr>
      </thead>
      <tbody>
        <For each={props.groups}>
          {([name, charges]) => {
            const total = totalOf(charges)
            const isCounted = total.requests === 0 || total.uncounted < total.requests
            return (
              <tr title={`${name}. ${describeTotal(total)}`}>
                <th scope="row" class="truncate">
                  {name}
                </th>
                <For each={[total.input, total.cacheRead, total.output]}>
                  {(tokens) => <td>{isCounted ? formatTokens(tokens) : '?'}</td>}
                </For>
                <td>{formatCost(total)}</td>
              </tr>
            )
          }}
        </For>
      </tbody>
    </table>
  )
}
