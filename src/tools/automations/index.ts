import { proposeAutomation } from './propose-automation'

export const tools = [proposeAutomation]
