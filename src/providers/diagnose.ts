import type { ModelRequest } from '../chat/message'
import type { ModelConfig } from '../protocol/model'
import type { Diagnosis, ListedModel } from '../protocol/model-services'
import { advise } from './advice'
import { safeToShow } from './attempt'
import { Candidate } from './candidate'
import { listModels, loadedWindow } from './catalog'
import { Failure, windowNamedIn } from './failure'
import { loadTariff } from './prices'

/** Build's instructions and tools alone take about half of this. */
const SMALLEST_WINDOW = 8000

const PROBE: ModelRequest = {
  system: 'This is a connection test. Answer by calling the tool.',
  tools: [
    {
      name: 'report_status',
      description: 'Reports whether the connection works.',
      parameters: { type: 'object', properties: { works: { type: 'boolean' } }, required: ['works'] },
    },
  ],
  messages: [{ role: 'user', text: 'Call report_status with works set to true.' }],
}

/** The list for Settings. Its errors say what to do. */
export async function suggestModels(config: ModelConfig, signal: AbortSignal): Promise<ListedModel[]> {
  try {
    return await listModels(config, signal)
  } catch (error) {
    signal.throwIfAborted()
    const failure = safeToShow(error, config)
    if (failure.kind === 'wrong-url' || failure.kind === 'missing-model') return []
    const { problem, fix } = await advise(failure, config)
    // oxlint-disable-next-line preserve-caught-error -- The cause may quote the key.
    throw new Error(`${problem} ${fix}`)
  }
}

/** Makes one small request, which asks for a call, and says what stands between the model and real work. */
export async function testConnection(config: ModelConfig, signal: AbortSignal): Promise<Diagnosis> {
  const outcome = await new Candidate(config).attempt(PROBE, () => {}, signal)
  if (outcome instanceof Failure) {
    return {
      trouble: await advise(outcome, config),
      callsTools: outcome.kind === 'no-tools' ? false : undefined,
      contextWindow: outcome.kind === 'overflow' ? windowNamedIn(outcome.message) : undefined,
    }
  }

  // Only now is a local model sure to be loaded.
  const contextWindow = (await findWindow(config, signal)) ?? config.contextWindow
  const callsTools = outcome.calls.length > 0
  const found = { contextWindow, callsTools }
  const trouble = (failure: Failure) => advise(failure, config)
  if (!callsTools) {
    return { ...found, trouble: await trouble(new Failure('no-tools', 'asked for a call, it wrote text')) }
  }
  if (contextWindow === undefined || contextWindow >= SMALLEST_WINDOW) return found
  const sizes = `${contextWindow.toLocaleString('en')} tokens, and Latch needs ${SMALLEST_WINDOW.toLocaleString('en')}`
  return { ...found, trouble: await trouble(new Failure('overflow', sizes)) }
}

async function findWindow(config: ModelConfig, signal: AbortSignal): Promise<number | undefined> {
  const loaded = await loadedWindow(config, signal)
  if (loaded) return loaded
  const listed = await listModels(config, signal).catch(() => [])
  const window = listed.find(({ name }) => name === config.name)?.contextWindow
  return window ?? (await loadTariff(config)).contextWindow
}
