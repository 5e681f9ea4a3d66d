import { createDeferred, createMemo, For, Show } from 'solid-js'
import type { ConflictedFile } from '../../protocol/git'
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

const DELETIONS = {
  ours: 'We deleted this file, and they changed it',
  theirs: 'They deleted this file, and we changed it',
}

export function ConflictView(props: ConflictedFile & { actions: GitActions }) {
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
              title={side === props.deletedBy ? undefined : 'The whole file, as that side has it'}
              onClick={() => void takeWhole(side)}
            >
              {side === props.deletedBy ? 'Delete the file' : `Use ${side === 'ours' ? 'our' : 'their'} file`}
            </Button>
          )}
        </For>
        <Button size="small" disabled={!file() || blocks().length > 0} onClick={() => void markResolved()}>
          Mark resolved
        </Button>
      </FileHeader>
      <Show when={file() && blocks().length === 0}>
        <Show
          when={props.deletedBy}
          fallback={
            <Empty title="No conflict markers in this file">
              Mark it resolved to keep it as it is now. If it is binary, choose a side.
            </Empty>
          }
        >
          {(side) => <Empty title={DELETIONS[side()]}>Keep the changed file, or delete it.</Empty>}
        </Show>
      </Show>
      <div class={styles.conflicts} hidden={blocks().length === 0}>
        <For each={blocks()}>
          {(block) => (
            <section aria-label={`Conflict at line ${block.line}`}>
              <div class={styles.line}>
                <small>Line {block.line}</small>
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
