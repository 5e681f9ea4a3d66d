import type { Effect } from '../../modes/effect'
import type { ListedTool, McpCall, McpServer, McpService } from '../../protocol/mcp'
import type { Tool } from '../tool'

/** Providers take 64 characters. The rest is for the number that tells twins apart. */
const NAME_CHARACTERS = 58

/** No built-in tool starts with `mcp_`, so a server cannot stand in for one. */
export function mcpTools(servers: readonly McpServer[]): Tool[] {
  const taken = new Set<string>()
  // Tools that are off get names too, so that a switch never passes a name, and its settings, to another.
  return servers.flatMap((server) =>
    server.tools.flatMap((tool) => {
      const stem = `mcp_${server.name.slice(0, 20)}_${tool.name}`
        .replace(/[^a-zA-Z\d]+/g, '_')
        .slice(0, NAME_CHARACTERS)
      let name = stem
      for (let twin = 2; taken.has(name); twin++) name = `${stem}_${twin}`
      taken.add(name)
      return server.isOn && !server.switchedOff.includes(tool.name) ? [toolOf(name, server, tool)] : []
    }),
  )
}

function toolOf(
  name: string,
  server: McpServer,
  { name: tool, description, parameters, reads }: ListedTool,
): Tool {
  const effect: Effect = reads
    ? {
        kind: 'mcp-read',
        name: `${tool} on ${server.name} (${new URL(server.url).host})`,
        trusted: server.trusted,
      }
    : { kind: 'mcp-write' }
  return {
    name,
    description,
    parameters,
    needs: effect.kind,
    isParallel: () => reads && server.trusted,
    prepare: async (args, context) => ({
      effects: [effect],
      async run() {
        const call = { tool, args: args as McpCall['args'], reads }
        const { images, ...result } = await context
          .service<McpService>('mcp')
          .call(server.id, call, context.signal)
        return images.length > 0 ? { ...result, images } : result
      },
    }),
  }
}
