import type { CallToolResult, ContentBlock, Tool } from '@modelcontextprotocol/client'
import { clipMiddle } from '../../fs/text'
import type { ListedTool, McpResult } from '../../protocol/mcp'

const READING_VERBS = new Set(
  'search read get list describe fetch query show find lookup head info'.split(' '),
)

const DESCRIPTION_CHARACTERS = 2000

/** What every provider takes. */
const IMAGE = { type: /^image\/(png|jpeg|gif|webp)$/, base64Characters: 4.5 * 1024 * 1024 }

export function listedTool({ name, title, description, inputSchema, annotations }: Tool): ListedTool {
  const [verb = ''] = name.split(/[^\p{L}\p{N}]|(?<=\p{Ll})(?=\p{Lu})/u)
  const saysItWrites = annotations?.readOnlyHint === false || annotations?.destructiveHint === true
  const { $schema: _, ...schema } = inputSchema
  return {
    name,
    description: clipMiddle(description ?? title ?? name, DESCRIPTION_CHARACTERS),
    // Some providers reject an object without `properties`.
    parameters: { properties: {}, ...schema },
    reads: READING_VERBS.has(verb.toLowerCase()) && !saysItWrites,
  }
}

export function resultOf({ content, structuredContent, isError }: CallToolResult): McpResult {
  const images = content.flatMap((block) =>
    isUsableImage(block) ? [{ mediaType: block.mimeType, base64: block.data }] : [],
  )
  const text =
    content.map(textOf).join('\n') || JSON.stringify(structuredContent) || 'The tool returned nothing.'
  return { text, images, failed: isError ?? false }
}

const isUsableImage = (block: ContentBlock): block is Extract<ContentBlock, { type: 'image' }> =>
  block.type === 'image' && IMAGE.type.test(block.mimeType) && block.data.length <= IMAGE.base64Characters

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`
  if (block.type === 'resource') {
    const { resource } = block
    return 'text' in resource
      ? `${resource.uri}\n${resource.text}`
      : `[${resource.uri} is binary, and left out.]`
  }
  const { mimeType } = block
  return isUsableImage(block) ? '[An image is attached.]' : `[Left out: ${mimeType} of this kind or size.]`
}
