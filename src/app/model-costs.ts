import { tokensIn } from '../agent/context-size'
import { liveEntries } from '../chat/log'
import { planToMarkdown, type Plan } from '../chat/plan'
import type { Conversation } from '../protocol/conversation'
import type { ModelConfig } from '../protocol/model'
import { loadTariff } from '../providers/prices'
import { knownWindow, learnWindow } from '../providers/window'

/** What the first request of a build will hold. Nothing of it is cached, since Build has its own tools. */
export async function quotePlan(conversation: Conversation, plan: Plan, config: ModelConfig) {
  const [request, tariff] = await Promise.all([conversation.describeRequest('build'), loadTariff(config)])
  const messages = [...request.messages, { role: 'user' as const, text: planToMarkdown(plan) }]
  const tokens = Math.round(tokensIn({ ...request, messages }, liveEntries(conversation.log())))
  return { tokens, cost: tariff.cost({ input: tokens, output: 0, cacheRead: 0, cacheWrite: 0 }) }
}

export async function contextWindowOf(config: ModelConfig): Promise<number | undefined> {
  await learnWindow(config)
  return knownWindow(config)
}
