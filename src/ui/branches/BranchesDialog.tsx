import GitFork from '@lucide/solid/icons/git-fork'
import { createDeferred, createMemo, createSignal, For, Show, untrack } from 'solid-js'
import type { Change } from '../../fs/change'
import { plural } from '../../fs/text'
import { MAIN_COPY, type Resolution } from '../../protocol/workspace'
import { Changes } from '../chat/log/Changes'
import { Button } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Dialog } from '../kit/Dialog'
import { Empty } from '../kit/Empty'
import { Field } from '../kit/Field'
import { attempt, toast } from '../kit/toast'
import { useProject } from '../project-context'
import { confirmOverwrite } from '../review/confirm-overwrite'
import { sameChanges, type Branches } from './branches'
import styles from './branches.module.css'
import { Conflicts } from './Conflicts'

export default function BranchesDialog(props: { branches: Branches }) {
  const { branches } = props
  const copies = createMemo(() => branches.list().map(({ copy }) => copy))
  const [clash, setClash] = createSignal<{ copy: string; changes: Change[] }>()

  /** Resolves to the files that still conflict. */
  async function merge(copy: string, resolutions: ReadonlyMap<string, Resolution>): Promise<string[]> {
    const result = await branches.merge(copy, resolutions)
    if ('changes' in result) {
      setClash()
      toast(`Merged ${plural(result.changes.length, 'file')} into the main copy. Nothing is committed yet.`)
      return []
    }
    const paths = new Set([...resolutions.keys(), ...result.conflicts])
    setClash({
      copy,
      changes: (await branches.compare(MAIN_COPY, copy)).filter(({ path }) => paths.has(path)),
    })
    return result.conflicts
  }

  return (
    <Dialog
      title={clash() ? `Merge ${branches.titleOf(clash()!.copy)}` : 'Plan branches'}
      size="wide"
      onClose={() => branches.show(false)}
    >
      <Show
        when={!clash()}
        fallback={
          <Conflicts
            changes={clash()?.changes ?? []}
            merge={(resolutions) => merge(clash()!.copy, resolutions)}
            onCancel={() => setClash()}
          />
        }
      >
        <Show
          when={copies().length > 0}
          fallback={
            <Empty icon={GitFork} title="No plan branches">
              Ask for a plan, then choose Build on a branch. It is built in a copy of its own, for you to
              compare and merge.
            </Empty>
          }
        >
          <ul class={styles.list}>
            <For each={copies()}>
              {(copy) => <Row branches={branches} copy={copy} merge={() => merge(copy, new Map())} />}
            </For>
          </ul>
          <Comparison branches={branches} copies={[MAIN_COPY, ...copies()]} />
        </Show>
      </Show>
    </Dialog>
  )
}

function Row(props: { branches: Branches; copy: string; merge(): Promise<unknown> }) {
  const { writable } = useProject()
  const { branches, copy } = props
  const title = () => branches.titleOf(copy)
  const changed = () => branches.find(copy)?.changes.length ?? 0

  function status(): string {
    const turn = branches.turnOn(copy)
    if (turn) return turn.prompts().length > 0 ? 'Waiting for you in its chat' : 'Building…'
    return changed() > 0 ? `${plural(changed(), 'file')} to merge` : 'Nothing to merge'
  }
  async function open() {
    branches.show(false)
    await branches.open(copy)
  }
  async function undoMerge() {
    let result = await branches.undoMerge(copy, { overwrite: false })
    if ('conflicts' in result && (await confirmOverwrite(result.conflicts)))
      result = await branches.undoMerge(copy, { overwrite: true })
    if ('changes' in result)
      toast(
        `Took the merge back out of ${plural(result.changes.length, 'file')}. The branch still has its changes.`,
      )
  }
  async function drop() {
    const lost = changed() > 0 ? `, with its changes to ${plural(changed(), 'file')}` : ''
    const merged = branches.find(copy)?.isMerged ? ', and neither can its merge afterwards' : ''
    const message = `The branch and its chat are deleted${lost}. This cannot be undone${merged}.`
    if (await confirm({ title: `Drop ${title()}?`, message, action: 'Drop branch', danger: true }))
      await branches.drop(copy)
  }

  return (
    <li aria-label={title()}>
      <div>
        <b>{title()}</b>
        <small>{status()}</small>
      </div>
      <Button size="small" variant="ghost" onClick={() => void attempt(open)}>
        Open
      </Button>
      <Show when={branches.find(copy)?.isMerged}>
        <Button size="small" disabled={!writable()} onClick={() => void attempt(undoMerge)}>
          Undo merge
        </Button>
      </Show>
      <Button size="small" disabled={!writable()} onClick={() => void attempt(drop)}>
        Drop
      </Button>
      <Button
        size="small"
        disabled={!writable() || changed() === 0 || branches.turnOn(copy) !== undefined}
        onClick={() => void attempt(props.merge)}
      >
        Merge
      </Button>
    </li>
  )
}

function Comparison(props: { branches: Branches; copies: string[] }) {
  const project = useProject()
  const onScreen = untrack(project.shown).copy
  const [chosen, choose] = createSignal({ from: MAIN_COPY, to: onScreen === MAIN_COPY ? '' : onScreen })
  const sides = () => {
    const { from, to } = chosen()
    return {
      from: props.copies.includes(from) ? from : MAIN_COPY,
      to: props.copies.includes(to) ? to : props.copies.at(-1)!,
    }
  }
  const found = createDeferred(
    () => {
      const { from, to } = sides()
      project.revision()
      return attempt(() => props.branches.compare(from, to))
    },
    { loadingValue: undefined },
  )
  const changes = createMemo(found, { equals: sameChanges })

  const side = (label: string, name: 'from' | 'to') => (
    <Field label={label}>
      <select onChange={(event) => choose({ ...sides(), [name]: event.currentTarget.value })}>
        <For each={props.copies}>
          {(copy) => (
            <option value={copy} selected={copy === sides()[name]}>
              {props.branches.titleOf(copy)}
            </option>
          )}
        </For>
      </select>
    </Field>
  )
  return (
    <>
      <div class={styles.sides}>
        {side('Compare from', 'from')}
        {side('Compare to', 'to')}
      </div>
      <Show when={changes()}>
        {(all) => (
          <Show when={all().length > 0} fallback={<small>These two have the same files.</small>}>
            <div class={styles.changes}>
              <Changes changes={all()} open />
            </div>
          </Show>
        )}
      </Show>
    </>
  )
}
