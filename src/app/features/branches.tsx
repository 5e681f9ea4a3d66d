import { lazy } from 'solid-js'
import { MAIN_COPY } from '../../protocol/workspace'
import { BranchStatus, BuildOnBranch, CopyBanner } from '../../ui/branches/BranchControls'
import { createBranches } from '../../ui/branches/branches'
import { CHANGES_TAB } from '../../ui/changes/status'
import type { Feature } from '../feature'

const BranchChanges = lazy(() => import('../../ui/branches/BranchChanges'))

const feature: Feature = (project, { workspace, app }) => {
  const branches = createBranches(project, workspace.branches, app.mode)
  return {
    planActions: [(props) => <BuildOnBranch state={props.state} branches={branches} />],
    banner: [() => <CopyBanner branches={branches} />],
    dock: [
      {
        ...CHANGES_TAB,
        isFor: (copy) => copy !== MAIN_COPY,
        component: () => <BranchChanges branches={branches} />,
      },
    ],
    statusBar: [() => <BranchStatus branches={branches} />],
    commands: [
      { title: 'Compare and merge plan branches', slash: 'branches', run: () => void branches.show(true) },
    ],
  }
}

export default feature
