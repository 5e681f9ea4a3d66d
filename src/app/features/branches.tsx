import { BranchStatus, BuildOnBranch, CopyBanner } from '../../ui/branches/BranchControls'
import { createBranches } from '../../ui/branches/branches'
import type { Feature } from '../feature'

const feature: Feature = (project, { workspace, app }) => {
  const branches = createBranches(project, workspace.branches, app.mode)
  return {
    planActions: [(props) => <BuildOnBranch state={props.state} branches={branches} />],
    chatBanner: [() => <CopyBanner branches={branches} />],
    statusBar: [() => <BranchStatus branches={branches} />],
    commands: [
      { title: 'Compare and merge plan branches', slash: 'branches', run: () => void branches.show(true) },
    ],
  }
}

export default feature
