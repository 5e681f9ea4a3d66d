import { gitBranch } from './branch'
import { gitCommit } from './commit'
import { gitDiff } from './diff'
import { gitLog } from './log'
import { gitPush } from './push'
import { gitStatus } from './status'

export const tools = [gitStatus, gitDiff, gitLog, gitCommit, gitBranch, gitPush]
