import { lazy } from 'solid-js'
import type { StartFeature } from '../feature'

const mcp: StartFeature = (platform) => {
  const query = new URLSearchParams(location.search)
  if (query.has('state')) void import('../mcp').then(({ finishSignIn }) => finishSignIn(platform, query))

  const component = lazy(async () => {
    const [{ McpSettings }, { mcpOf, beginSignIn }] = await Promise.all([
      import('../../ui/mcp/McpSettings'),
      import('../mcp'),
    ])
    return { default: () => <McpSettings servers={mcpOf(platform)} signIn={beginSignIn} /> }
  })
  return { settings: [{ id: 'mcp', title: 'MCP servers', order: 22, component }] }
}

export default mcp
