import { createDeferred, createMemo, For, Show } from 'solid-js'
import { plural } from '../../fs/text'
import { Button } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { useProject } from '../project-context'
import type { GitActions } from './actions'
import styles from './Changes.module.css'
import { findConflicts, type ConflictBlock, type Resolution } from './conflicts'
import { FileHeader } from './FileDiff'

const SIDES = [
  ['ours', 'Ours'],
  ['theirs', 'Theirs'],
] as const

export function ConflictView(props: { path: string; actions: GitActions }) {
  const project = useProject()
  const { files } = project.access
  const storedHash = createMemo(() => project.tree().get(props.path)?.hash)
  const file = createDeferred<{ hash?: string; blocks: ConflictBlock[] } | undefined>(
    async () => {
      storedHash()
      const found = await files.read(props.path)
      return { hash: found?.entry.hash, blocks: found ? findConflicts(found.bytes) : [] }
    },
    { loadingValue: undefined },
  )
  const blocks = () => file()?.blocks ?? []

  const resolve = (block: ConflictBlock, choice: Resolution) =>
    void props.actions.guard(() =>
      files.apply([{ path: props.path, content: block.resolve(choice), expect: file()?.hash }]),
    )
  const markResolved = () => props.actions.git('add', '--', props.path)
  const takeWhole = async (side: string) =>
    (await props.actions.git('restore', `--${side}`, '--', props.path)) && markResolved()

  return (
    <>
      <FileHeader path={props.path}>
        <For each={SIDES}>
          {([side]) => (
            <Button
              size="small"
              variant="ghost"
              title="The whole file as that side has it, or deleted if that side deleted it"
              onClick={() => void takeWhole(side)}
            >
              Use {side === 'ours' ? 'our' : 'their'} file
            </Button>
          )}
        </For>
        <Button size="small" disabled={!file() || blocks().length > 0} onClick={() => void markResolved()}>
          Mark resolved
        </Button>
      </FileHeader>
      <Show when={file() && blocks().length === 0}>
        <Empty title="No conflict markers in this file">
          Mark it resolved to keep it as it is now. If it is binary, or one side deleted it, choose a side.
        </Empty>
      </Show>
      <div class={styles.conflicts} hidden={blocks().length === 0}>
        <For each={blocks()}>
          {(block) => (
            <section aria-label={`Conflict at line ${block.line}`}>
              <div class={styles.line}>
                <small>
                  Line {block.line} · {plural(blocks().length, 'conflict')} left
                </small>
                <span class={styles.spacer} />
                <For each={['ours', 'theirs', 'both'] as const}>
                  {(choice) => (
                    <Button size="small" onClick={() => resolve(block, choice)}>
                      Keep {choice}
                    </Button>
                  )}
                </For>
              </div>
              <div class={styles.sides}>
                <For each={SIDES}>
                  {([side, title]) => (
                    <figure data-side={side}>
                      <figcaption class="truncate">
                        {title} <small>{block.sides[side].label}</small>
                      </figcaption>
                      <pre>{block.sides[side].text}</pre>
                    </figure>
                  )}
                </For>
              </div>
            </section>
          )}
        </For>
      </div>
    </>
  )
}
