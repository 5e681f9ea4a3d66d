// Turns a failure into what went wrong and what the user can do.
import type { ModelConfig } from '../protocol/model'
import { networkOf } from '../protocol/network'
import { presetOf } from '../protocol/presets'
import type { Failure, FailureKind } from './failure'

/** A browser tells a page nothing about why a request failed, so these have to be worked out. */
type Obstacle = 'cors' | 'down' | 'permission' | 'mixed-content'

export interface Advice {
  cause: Exclude<FailureKind, 'unreachable'> | Obstacle
  problem: string
  fix: string
}

const PROBE_MS = 1500

const pageOrigin = (): string => globalThis.location?.origin ?? 'this page'

/** A page that is itself on loopback needs no permission to reach it, or the local network. */
const mayAsk = (): boolean => URL.canParse(pageOrigin()) && networkOf(pageOrigin()) !== 'loopback'

export async function advise(failure: Failure, config: ModelConfig): Promise<Advice> {
  const cause = failure.kind === 'unreachable' ? await findObstacle(config.baseUrl) : failure.kind
  const [problem, fix] = wording(cause, config)
  const detail = failure.kind === 'unreachable' ? '' : ` (${failure.message.replace(/\.$/, '')})`
  return { cause, problem: `${problem}${detail}.`, fix }
}

async function findObstacle(baseUrl: string): Promise<Obstacle> {
  // A request without CORS succeeds, unread, if anything at all answers. It carries no key.
  const probe = fetch(`${baseUrl}/models`, {
    mode: 'no-cors',
    credentials: 'omit',
    signal: AbortSignal.timeout(PROBE_MS),
  })
  if (await probe.then(Boolean, () => false)) return 'cors'
  const network = networkOf(baseUrl)
  if (network !== 'public') return (await isForbidden(network)) ? 'permission' : 'down'
  return pageOrigin().startsWith('https:') && baseUrl.startsWith('http:') ? 'mixed-content' : 'down'
}

async function isForbidden(network: 'loopback' | 'local'): Promise<boolean> {
  // Chrome began with one permission and then split it in two. A browser rejects a name that it lacks.
  for (const name of [`${network}-network`, 'local-network-access']) {
    const status = await globalThis.navigator?.permissions
      ?.query({ name: name as PermissionName })
      .catch(() => {})
    if (status) return status.state === 'denied' && mayAsk()
  }
  return false
}

function wording(cause: Advice['cause'], config: ModelConfig): [problem: string, fix: string] {
  const { id, label, local, keysUrl } = presetOf(config.provider)
  const { host } = new URL(config.baseUrl)
  const server = id === 'custom' ? `The server at ${host}` : `${label} at ${host}`
  const origin = pageOrigin()
  const allowOrigin =
    local?.allowOrigin.replace('ORIGIN.', `${origin}.`) ??
    `For Ollama the setting is OLLAMA_ORIGINS=${origin}; for LM Studio, \`lms server start --cors\`.`

  switch (cause) {
    case 'cors':
      if (!keysUrl)
        return [`${server} is running, but its CORS setting does not allow ${origin}`, allowOrigin]
      return [
        `${server} answered without the CORS headers that would let ${origin} read it`,
        id === 'openai'
          ? 'OpenAI does this when it refuses a key. Check the API key in Settings.'
          : 'Check the API key in Settings. If it is right, reach this model through OpenRouter or a proxy of your own.',
      ]
    case 'down':
      if (networkOf(config.baseUrl) === 'public') {
        return [`${server} could not be reached`, 'Check your connection, and the Base URL in Settings.']
      }
      return [
        `${server} could not be reached, so it is probably not running`,
        `${local?.start ?? 'Start it, or correct the Base URL in Settings.'} It must also allow the origin ${origin} (CORS). ${allowOrigin}${mayAsk() ? ' If the browser asks about the local network, allow it.' : ''}`,
      ]
    case 'permission':
      return [
        `The browser does not let ${origin} reach ${host}`,
        'Open the site settings from the address bar, and allow access to the local network and to apps on this device.',
      ]
    case 'mixed-content':
      return [`The browser does not let an HTTPS page call ${host} over HTTP`, 'Use an https:// Base URL.']
    case 'key':
      return [
        `${server} ${config.apiKey ? 'refused the API key' : 'needs an API key'}`,
        'Enter a valid one in Settings.',
      ]
    case 'missing-model':
      return [
        `${server} has no model named ${config.name}`,
        `Choose one of its models in Settings${id === 'ollama' ? `, or run \`ollama pull ${config.name}\`` : ''}.`,
      ]
    case 'no-tools':
      return [
        `${config.name} does not call tools`,
        `${id === 'llamacpp' ? 'Start llama-server with --jinja, or choose' : 'Choose'} a model that does.`,
      ]
    case 'overflow':
      return [
        `The context window of ${config.name} is too small`,
        local?.widenWindow ?? 'Choose a model with a larger one.',
      ]
    case 'quota':
      return [`${server} says that the account is out of credit`, 'Add credit, or choose another model.']
    case 'rate-limit':
      return [`${server} is limiting requests`, 'Wait a little, or add a fallback model in Settings.']
    case 'outage':
      return [`${server} failed`, 'Try again, or add a fallback model in Settings.']
    case 'stalled':
      return [`${server} stalled`, 'Try again. If the model is only slow, raise its stall limit in Settings.']
    case 'wrong-url':
      return [`${config.baseUrl} is not a model API`, 'Check the Base URL in Settings. Most end in /v1.']
    case 'refused':
      return [`${server} refused the request`, 'Change the message or the settings, or choose another model.']
  }
}
