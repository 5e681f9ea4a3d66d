import { batch, createSignal } from 'solid-js'
import { createStore } from 'solid-js/store'
import type { LogEntry } from '../chat/entry'
import type { ModeName } from '../modes/table'
import type { TurnEvent } from '../protocol/agent'
import type { LiveTurn, Prompt } from '../protocol/conversation'

/** A card shows the end of a command's output. The result has both ends. */
const OUTPUT_TAIL = 8000

export interface LiveTurnState extends LiveTurn {
  /** The log so far of each running subagent, by the call that started it. */
  subagents: ReadonlyMap<string, readonly LogEntry[]>
  apply(events: readonly TurnEvent[], onEntries: (entries: LogEntry[]) => void): void
  /** Shows a prompt until it is answered. Rejects if the signal aborts first. */
  prompt<Answer>(make: (answer: (value: Answer) => void) => Prompt, signal: AbortSignal): Promise<Answer>
}

export function createLiveTurn(id: string, mode: ModeName): LiveTurnState {
  const blank = { text: '', reasoning: '', call: undefined as string | undefined }
  const [reply, setReply] = createStore({ ...blank })
  const [outputs, setOutputs] = createStore<Record<string, string | undefined>>({})
  const [retry, setRetry] = createSignal<{ reason: string; at: number }>()
  const [prompts, setPrompts] = createSignal<readonly Prompt[]>([])
  const subagents = new Map<string, LogEntry[]>()
  /** A model chooses the ids, so they get a prefix before they become keys. */
  const keyOf = (callId: string) => `#${callId}`

  function follow(event: TurnEvent): void {
    switch (event.type) {
      case 'contacted':
        return
      case 'output':
        return setOutputs(keyOf(event.callId), (tail = '') => (tail + event.delta).slice(-OUTPUT_TAIL))
      case 'subagent':
        return void subagents.set(event.callId, [...(subagents.get(event.callId) ?? []), event.entry])
      case 'retry':
        setRetry(event)
        return setReply(blank)
    }
    setRetry(undefined)
    if ('delta' in event) setReply(event.type, (soFar) => soFar + event.delta)
    else if (event.type === 'call') setReply('call', event.name)
    else if (event.entry.type === 'assistant') setReply(blank)
    else if (event.entry.type === 'result') {
      setOutputs(keyOf(event.entry.callId), undefined)
      subagents.delete(event.entry.callId)
    }
  }

  return {
    id,
    mode,
    text: () => reply.text,
    reasoning: () => reply.reasoning,
    writingCall: () => reply.call,
    retry,
    output: (callId) => outputs[keyOf(callId)] ?? '',
    prompts,
    subagents,

    apply: (events, onEntries) =>
      batch(() => {
        events.forEach(follow)
        const entries = events.flatMap((event) => (event.type === 'entry' ? [event.entry] : []))
        if (entries.length > 0) onEntries(entries)
      }),

    async prompt<Answer>(make: (answer: (value: Answer) => void) => Prompt, signal: AbortSignal) {
      signal.throwIfAborted()
      const { promise, resolve, reject } = Promise.withResolvers<Answer>()
      const prompt = make(resolve)
      signal.addEventListener('abort', () => reject(signal.reason))
      setPrompts((all) => [...all, prompt])
      try {
        return await promise
      } finally {
        setPrompts((all) => all.filter((other) => other !== prompt))
      }
    },
  }
}
