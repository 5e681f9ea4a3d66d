import { askUser } from './ask-user'
import { proposePlan } from './propose-plan'
import { reportFindings } from './report-findings'
import { todo } from './todo'

export const tools = [askUser, proposePlan, todo, reportFindings]
