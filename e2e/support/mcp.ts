import { createHash, randomUUID } from 'node:crypto'
import { json, text } from 'node:stream/consumers'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js'
import { sendJson, withCors } from './cors'
import { listen } from './server'

/** The reference server, on loopback. Its own launcher would bind every interface. */
export async function startMcp({ admits = () => true, signInServer, extend } = {}) {
  const sessions = new Map()
  const cleanUps = []
  const calls = []
  const state = { isDown: false }

  async function newSession() {
    const { server, cleanup } = createServer()
    extend?.(server)
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    })
    await server.connect(transport)
    cleanUps.push(() => cleanup(transport.sessionId))
    return transport
  }

  const host = await listen(
    withCors(async (request, response) => {
      if (state.isDown) return request.destroy()
      if (signInServer && request.url.startsWith('/.well-known/oauth-protected-resource')) {
        return sendJson(response, 200, { resource: `${host.url}/mcp`, authorization_servers: [signInServer] })
      }
      if (request.url !== '/mcp') return sendJson(response, 404, {})
      if (!admits(request.headers)) return sendJson(response, 401, {})
      const id = request.headers['mcp-session-id']
      const transport = id ? sessions.get(id) : await newSession()
      if (!transport) return sendJson(response, 404, {})
      const body = request.method === 'POST' ? await json(request) : undefined
      if (body?.method === 'tools/call') calls.push(body.params.name)
      await transport.handleRequest(request, response, body)
    }),
  )

  return {
    url: `${host.url}/mcp`,
    /** The names of the tools that have been called. */
    calls,
    state,
    /** As a restart does. */
    forgetSessions: () => sessions.clear(),
    async close() {
      for (const cleanUp of cleanUps) cleanUp()
      await host.close()
    },
  }
}

/** An OAuth server with dynamic registration, PKCE and refresh tokens, whose user agrees at once. */
export async function startSignInServer() {
  const tokens = new Set()
  const requests = []
  let challenge

  const host = await listen(
    withCors(async (request, response) => {
      requests.push(request.headers)
      const { pathname, searchParams } = new URL(request.url, host.url)
      if (pathname === '/.well-known/oauth-authorization-server') {
        return sendJson(response, 200, {
          issuer: host.url,
          authorization_endpoint: `${host.url}/authorize`,
          token_endpoint: `${host.url}/token`,
          registration_endpoint: `${host.url}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        })
      }
      if (pathname === '/register')
        return sendJson(response, 201, { ...(await json(request)), client_id: 'latch' })
      if (pathname === '/authorize') {
        challenge = searchParams.get('code_challenge')
        const answer = new URLSearchParams({ code: 'the-code', state: searchParams.get('state') })
        return response
          .writeHead(302, { Location: `${searchParams.get('redirect_uri')}?${answer.toString()}` })
          .end()
      }
      if (pathname !== '/token') return sendJson(response, 404, {})
      const form = new URLSearchParams(await text(request))
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url')
      const isValid =
        form.get('refresh_token') === 'again' || (form.get('code') === 'the-code' && proof === challenge)
      if (!isValid) return sendJson(response, 400, { error: 'invalid_grant' })
      const token = randomUUID()
      tokens.add(`Bearer ${token}`)
      sendJson(response, 200, { access_token: token, token_type: 'Bearer', refresh_token: 'again' })
    }),
  )
  return { ...host, tokens, requests }
}
