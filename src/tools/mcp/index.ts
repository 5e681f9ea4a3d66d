import type { McpService } from '../../protocol/mcp'
import type { ToolContext } from '../tool'
import { mcpTools } from './mcp-tools'

export const tools = []

export const discovered = {
  service: 'mcp',
  list: async (service: ToolContext['service']) => mcpTools(await service<McpService>('mcp').servers()),
}
