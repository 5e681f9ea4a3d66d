import { readProject } from './read-project'

export const tools = [readProject]
