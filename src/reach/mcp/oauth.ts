import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client'
import type { McpSignIn } from '../../protocol/mcp'

export type OAuthRecord = {
  client?: StoredOAuthClientInformation
  tokens?: StoredOAuthTokens
  verifier?: string
  discovery?: OAuthDiscoveryState
}

/** Keeps what the official client needs for OAuth. It never navigates: only the user's click does. */
export function oauthProvider(
  saved: OAuthRecord,
  returnTo: string,
  save: (record: OAuthRecord) => Promise<void>,
  onSignIn: (signIn: McpSignIn) => void,
): OAuthClientProvider {
  let record = saved
  const state = crypto.randomUUID()
  const keep = (change: OAuthRecord) => save((record = { ...record, ...change }))
  return {
    redirectUrl: returnTo,
    clientMetadata: {
      client_name: 'Latch',
      redirect_uris: [returnTo],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state,
    clientInformation: () => record.client,
    saveClientInformation: (client) => keep({ client }),
    tokens: () => record.tokens,
    saveTokens: (tokens) => keep({ tokens, verifier: undefined }),
    codeVerifier: () => record.verifier ?? '',
    saveCodeVerifier: (verifier) => keep({ verifier }),
    discoveryState: () => record.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    invalidateCredentials: (part) => (part === 'all' ? save((record = {})) : keep({ [part]: undefined })),
    redirectToAuthorization: ({ href }) => onSignIn({ url: href, state, oauth: record }),
  }
}
