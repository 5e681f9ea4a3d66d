import { task } from './task'

export const tools = [task]
