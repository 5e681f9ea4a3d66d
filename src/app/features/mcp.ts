import { mcpServersSetting } from '../../protocol/mcp'
import type { Feature } from '../feature'

const mcp: Feature = ({ settings }, platform) => ({
  services: {
    mcp: {
      isOffered: () => settings.get(mcpServersSetting).length > 0,
      open: async () => (await import('../mcp')).mcpOf(platform).service,
    },
  },
})

export default mcp
