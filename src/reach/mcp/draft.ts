import type { McpCredentials, McpServerDraft } from '../../protocol/mcp'

/** Throws, in words for the user, if the address or a header cannot be sent. */
export function credentialsOf({ url: written, token, headers: lines }: McpServerDraft): McpCredentials {
  const url = URL.parse(written.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error('The address must start with https:// or http://, and hold no user name or password.')
  }
  const bearer = token.trim().replace(/^Bearer\s+/i, '')
  const all = [...lines.split('\n'), bearer && `Authorization: Bearer ${bearer}`].filter((line) =>
    line.trim(),
  )
  const headers = all.map((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):\s*([\x20-\x7e]+)$/.exec(line.trim()) ?? []
    if (!name || !value)
      throw new Error('Write each header as Name: value. Headers and tokens must be plain ASCII.')
    return [name, value]
  })
  return { url: url.href, headers: Object.fromEntries(headers) as Record<string, string> }
}
