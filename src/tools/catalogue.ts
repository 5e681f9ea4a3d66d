import type { Tool } from './tool'

const families = import.meta.glob<readonly Tool[]>('./*/index.ts', { eager: true, import: 'tools' })

/** Every built-in tool: each folder here lists its own. The order is fixed, so prompt caches stay warm. */
export const CATALOGUE: readonly Tool[] = Object.values(families).flat()
