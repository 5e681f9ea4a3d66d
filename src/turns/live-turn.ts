import { createSignal, createStore } from 'solid-js'
import type { LogEntry } from '../chat/entry'
import type { ModeName } from '../modes/table'
import type { TurnEvent } from '../protocol/agent'
import type { LiveTurn, Prompt } from '../protocol/conversation'
import { createFact } from '../protocol/fact'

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
  // What has streamed goes into the log if the turn is cut short.
  const [text, setText] = createFact('')
  const [reasoning, setReasoning] = createFact('')
  const [writingCall, setWritingCall] = createSignal<string>()
  const [outputs, setOutputs] = createStore<Record<string, string | undefined>>({})
  const [retry, setRetry] = createSignal<{ reason: string; at: number }>()
  const [prompts, setPrompts] = createSignal<readonly Prompt[]>([])
  const subagents = new Map<string, LogEntry[]>()
  /** A model chooses the ids, so they get a prefix before they become keys. */
  const keyOf = (callId: string) => `#${callId}`

  function clearReply(): void {
    setText('')
    setReasoning('')
    setWritingCall(undefined)
  }

  function follow(event: TurnEvent): void {
    switch (event.type) {
      case 'contacted':
        return
      case 'output':
        return setOutputs((tails) => {
          const key = keyOf(event.callId)
          tails[key] = ((tails[key] ?? '') + event.delta).slice(-OUTPUT_TAIL)
        })
      case 'subagent':
        return void subagents.set(event.callId, [...(subagents.get(event.callId) ?? []), event.entry])
      case 'retry':
        setRetry(event)
        return clearReply()
    }
    setRetry(undefined)
    if (event.type === 'text') setText(text() + event.delta)
    else if ('delta' in event) setReasoning(reasoning() + event.delta)
    else if (event.type === 'call') setWritingCall(event.name)
    else if (event.entry.type === 'assistant') clearReply()
    else if (event.entry.type === 'result') {
      const { callId } = event.entry
      setOutputs((tails) => {
        delete tails[keyOf(callId)]
      })
      subagents.delete(callId)
    }
  }

  return {
    id,
    mode,
    text,
    reasoning,
    writingCall,
    retry,
    output: (callId) => outputs[keyOf(callId)] ?? '',
    prompts,
    subagents,

    apply(events, onEntries) {
      events.forEach(follow)
      const entries = events.flatMap((event) => (event.type === 'entry' ? [event.entry] : []))
      if (entries.length > 0) onEntries(entries)
    },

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
