import { runJs } from './run-js'

export const tools = [runJs]
