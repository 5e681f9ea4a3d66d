import Check from '@lucide/solid/icons/check'
import { createMemo, Show } from 'solid-js'
import { plural } from '../../fs/text'
import { Changes } from '../chat/log/Changes'
import { Button } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { Notice } from '../kit/Notice'
import { useProject } from '../project-context'
import { sameChanges, type Branches } from './branches'
import styles from './branches.module.css'

/** The Changes tab of a plan's branch, where git only reads. */
export default function BranchChanges(props: { branches: Branches }) {
  const { copy } = useProject()
  const changes = createMemo(() => props.branches.find(copy)?.changes ?? [], { equals: sameChanges })
  return (
    <Show
      when={changes().length > 0}
      fallback={
        <Empty icon={Check} title="Nothing to merge">
          Edits on this branch will appear here. To commit or push, leave it for the main copy.
        </Empty>
      }
    >
      <Notice
        banner
        action={
          <Button size="small" onClick={() => props.branches.show(true)}>
            Compare and merge
          </Button>
        }
      >
        {plural(changes().length, 'file')} to merge. Commits are made in the main copy.
      </Notice>
      <div class={styles.pending}>
        <Changes changes={changes()} open />
      </div>
    </Show>
  )
}
