import { gitDiff } from './diff'
import { gitLog } from './log'
import { gitStatus } from './status'

export const tools = [gitStatus, gitDiff, gitLog]
