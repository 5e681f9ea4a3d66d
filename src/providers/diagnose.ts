import type { ModelRequest } from '../chat/message'
import type { ModelConfig } from '../protocol/model'
import type { Diagnosis, ListedModel } from '../protocol/model-services'
import { advise } from './advice'
import { safeToShow } from './attempt'
import { Candidate } from './candidate'
import { listModels } from './catalog'
import { Failure } from './failure'
import { knownWindow } from './window'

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
    return outcome.kind === 'no-tools'
      ? withoutTools(outcome, config)
      : { trouble: await advise(outcome, config) }
  }

  const contextWindow = knownWindow(config) ?? (await windowInList(config, signal))
  if (outcome.calls.length === 0) {
    const failure = new Failure('no-tools', 'asked for a call, it wrote text')
    return { contextWindow, ...(await withoutTools(failure, config)) }
  }
  if (contextWindow === undefined || contextWindow >= SMALLEST_WINDOW)
    return { contextWindow, callsTools: true }
  const sizes = `${contextWindow.toLocaleString('en')} tokens, and Latch needs ${SMALLEST_WINDOW.toLocaleString('en')}`
  return { contextWindow, callsTools: true, trouble: await advise(new Failure('overflow', sizes), config) }
}

async function withoutTools(failure: Failure, config: ModelConfig): Promise<Diagnosis> {
  const advice = await advise(failure, config)
  const fix = `${advice.fix} If you save this one, it will give only quick answers in Ask.`
  return { callsTools: false, trouble: { ...advice, fix } }
}

async function windowInList(config: ModelConfig, signal: AbortSignal): Promise<number | undefined> {
  const listed = await listModels(config, signal).catch(() => [])
  return listed.find(({ name }) => name === config.name)?.contextWindow
}
