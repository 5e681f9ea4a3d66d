import GitBranch from '@lucide/solid/icons/git-branch'
import { Show } from 'solid-js'
import type { GitStatus } from '../../protocol/git'
import { Button } from '../kit/Button'
import { useProject } from '../project-context'
import { branchLabel, changedFiles, CHANGES_TAB, type LiveStatus } from './status'

function summary(status: GitStatus): string {
  const [{ ahead = 0, behind = 0 } = {}, changed] = [status.upstream, changedFiles(status)]
  const parts = [
    branchLabel(status),
    ahead && `${ahead} ahead`,
    behind && `${behind} behind`,
    changed && `${changed} uncommitted`,
  ]
  return parts.filter(Boolean).join(' · ')
}

export function BranchStatus(props: { status: LiveStatus }) {
  const { desk } = useProject()
  return (
    <Show when={props.status.current()}>
      {(status) => (
        <Button
          variant="ghost"
          icon={GitBranch}
          title={summary(status())}
          onClick={() => desk.reveal(CHANGES_TAB.id)}
        >
          <span class="truncate" data-essential>
            {summary(status())}
          </span>
        </Button>
      )}
    </Show>
  )
}
