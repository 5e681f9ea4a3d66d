import type { Adapter } from './adapter'
import { chatBody } from './chat-body'
import { chatRequest } from './chat-request'
import { readChatStream, type ChatChunk } from './chat-stream'
import { sealEcho } from './history'
import { openAiClient } from './openai-client'
import { recoverCalls } from './text-calls'

/** Chat Completions, which most providers and every local server speak. */
export const adapter: Adapter = async (request, attempt) => {
  const { config, signal } = attempt
  const body = chatBody(chatRequest(request, config, attempt.sendsExtras))
  const chunks = await openAiClient(attempt).post<AsyncIterable<ChatChunk>>('/chat/completions', {
    body,
    headers: { 'Content-Type': 'application/json' },
    stream: true,
    signal,
  })
  const { echo, ...reply } = await readChatStream(chunks, attempt.onEvent)
  const mayHideCalls = reply.calls.length === 0 && reply.finish === 'stop'
  return {
    ...reply,
    ...(mayHideCalls && recoverCalls(reply.text, request.tools)),
    echo: Object.keys(echo).length > 0 ? sealEcho(config, echo) : undefined,
  }
}
