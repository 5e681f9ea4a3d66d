// What it takes to open a turn: the models that will answer, and the message as it is logged.
import { newEntry, type Attachment, type LogEntry, type UserMessage } from '../chat/entry'
import type { OutgoingMessage } from '../protocol/conversation'
import type { ModelConfig } from '../protocol/model'
import { untilAborted } from '../protocol/rpc'
import type { TurnScope } from '../protocol/turn'
import type { Environment } from './environment'
import { requiredModels } from './spec'

/** Throws if no model can answer the message. */
export function modelsToAnswer(environment: Environment, message: OutgoingMessage): ModelConfig[] {
  const [standIn] = environment.features().flatMap((feature) => feature.standIn?.(message) ?? [])
  const models = standIn ? [standIn] : requiredModels(environment, message.mode)
  const { name, callsTools } = models[0]!
  if (callsTools === false && message.mode !== 'ask') {
    throw new Error(`${name} cannot call tools, so it works only in Ask mode. Switch mode or model.`)
  }
  return models
}

/** The entry has the turn's id. */
export async function openingEntry(
  environment: Environment,
  outgoing: OutgoingMessage,
  model: ModelConfig,
  turn: TurnScope,
): Promise<LogEntry> {
  const quick = outgoing.mode === 'ask' && (outgoing.quick || model.callsTools === false)
  const message: UserMessage = { ...outgoing, type: 'user', quick }
  const context = [...(outgoing.context ?? []), ...(await attachments(environment, message, turn))]
  return { ...newEntry({ ...message, context }), id: turn.id }
}

/** A feature that fails to attach something does not keep the message from being sent, and Stop ends the wait. */
async function attachments(
  { features }: Environment,
  message: UserMessage,
  turn: TurnScope,
): Promise<Attachment[]> {
  const attaching = features().map(async ({ attach }) => (await attach?.(message, turn)) ?? [])
  const settled = await Promise.race([Promise.allSettled(attaching), untilAborted(turn.signal)])
  return (settled ?? []).flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
}
