import type { Tool, ToolContext } from './tool'

/** The `index.ts` of each folder here. */
interface Family {
  tools: readonly Tool[]
  /** Tools that are known only at run time, from a service of this name. */
  discovered?: { service: string; list(service: ToolContext['service']): Promise<Tool[]> }
}

const families = Object.values(import.meta.glob<Family>('./*/index.ts', { eager: true }))

/** Every built-in tool. The order is fixed, so prompt caches stay warm. */
export const CATALOGUE: readonly Tool[] = families.flatMap(({ tools }) => tools)

export async function toolsFor(
  services: readonly string[],
  service: ToolContext['service'],
): Promise<Tool[]> {
  const found = await Promise.all(
    families.map(async ({ discovered }) =>
      discovered && services.includes(discovered.service) ? discovered.list(service) : [],
    ),
  )
  return [...CATALOGUE.filter((tool) => !tool.service || services.includes(tool.service)), ...found.flat()]
}
