import { parseArgs } from '../chat/call-arguments'
import type { Attachment, Reply, ToolCall, ToolResult } from '../chat/entry'
import { newRules, notYetGiven } from '../chat/rules'
import { clipMiddle, messageOf } from '../fs/text'
import type { ToolContext, ToolOutput } from '../tools/tool'
import { CHARACTERS_PER_TOKEN } from './context-size'
import type { Turn } from './turn'

const MAX_RESULT_CHARACTERS = 50_000

type Result = Omit<ToolResult, 'type' | 'callId'> & { endsTurn?: boolean }

type Delegate = (callId: string) => ToolContext['delegate']

/** Gives each of a reply's calls a result in the log: reads side by side, the rest in order. */
export async function dispatch(turn: Turn, reply: Reply, delegate: Delegate): Promise<{ endsTurn: boolean }> {
  let isOver = false
  for (const batch of batches(turn, reply.calls)) {
    const isSkipped: boolean = isOver || turn.budget.exhausted() !== undefined
    const running = batch.map(async (call): Promise<boolean | undefined> => {
      const { endsTurn, ...result } = isSkipped ? SKIPPED : await answer(turn, call, reply, delegate)
      turn.signal.throwIfAborted()
      record(turn, call, result)
      return endsTurn
    })
    isOver = (await Promise.all(running)).includes(true) || isOver
  }
  return { endsTurn: isOver }
}

function record(turn: Turn, call: ToolCall, result: Omit<Result, 'endsTurn'>): void {
  // Calls that ran side by side may each have been the first to enter a folder.
  const rules = result.context?.length ? notYetGiven(turn.log.entries, result.context) : []
  turn.log.append({
    type: 'result',
    callId: call.id,
    ...result,
    text: clipMiddle(result.text, roomIn(turn)),
    context: rules.length > 0 ? rules : undefined,
  })
  turn.budget.countCall(call, result)
}

const SKIPPED: Result = { status: 'interrupted', text: 'Not run: the turn had ended.' }

/** Small enough that a limit on the turn is noticed in time. */
const MAX_BATCH = 16

function batches({ tools }: Turn, calls: readonly ToolCall[]): ToolCall[][] {
  const all: ToolCall[][] = []
  let open: ToolCall[] | undefined
  for (const call of calls) {
    const isParallel = tools.find(({ name }) => name === call.name)?.isParallel(parseArgs(call.args))
    if (!isParallel || !open || open.length === MAX_BATCH) all.push((open = []))
    open.push(call)
    if (!isParallel) open = undefined
  }
  return all
}

/** One result may take a fifth of the window. */
const roomIn = ({ window }: Turn): number =>
  Math.min(MAX_RESULT_CHARACTERS, ((window.tokens ?? Infinity) * CHARACTERS_PER_TOKEN) / 5)

async function answer(turn: Turn, call: ToolCall, reply: Reply, delegate: Delegate): Promise<Result> {
  const { gate, signal } = turn
  const tool = turn.tools.find(({ name }) => name === call.name)
  if (!tool) {
    const offered = turn.tools.filter((it) => gate.offers(it)).map(({ name }) => name)
    const text = `${JSON.stringify(call.name)} was refused: there is no such tool here. The tools are: ${offered.join(', ') || 'none'}.`
    return { status: 'refused', text }
  }
  const refused = gate.refuses(tool)
  if (refused) return refused

  const args = parseArgs(call.args)
  if (reply.finish === 'length' && call === reply.calls.at(-1) && !(args && call.args.trim())) {
    const advice = 'Do it in smaller pieces: write a short file first, then add to it with edit_file.'
    return {
      status: 'error',
      text: `You reached the output limit in the middle of this call, so it was cut off and did not run. ${advice}`,
    }
  }
  if (!args) {
    return {
      status: 'error',
      text: `The arguments of ${tool.name} are not a valid JSON object, so it did not run. Send the call again.`,
    }
  }

  try {
    const prepared = await tool.prepare(args, contextFor(turn, call.id, delegate(call.id)))
    const blocked = await gate.admit(call, tool, prepared, signal)
    if (blocked) return blocked
    // After a crash, the log must show every call that may have had an effect. A read need not wait for that.
    if (tool.needs !== 'read') await turn.log.stored()
    signal.throwIfAborted()
    const { failed, ...output } = await prepared.run()
    for (const { path, before } of output.changes ?? []) if (!before) gate.consent.created.add(path)
    return { ...output, status: failed ? 'error' : 'ok', context: await rulesEntered(turn, output) }
  } catch (error) {
    return { status: 'error', text: messageOf(error) }
  }
}

function contextFor(turn: Turn, callId: string, delegate: ToolContext['delegate']): ToolContext {
  return {
    ...turn.io,
    mode: turn.gate.mode,
    entries: () => turn.log.entries,
    seen: (path) => turn.log.seenHash(path),
    delegate,
    callId,
    output: (delta) => turn.onOutput(callId, delta),
    signal: turn.signal,
  }
}

function rulesEntered({ io, log }: Turn, { seen, changes }: ToolOutput): Promise<Attachment[]> {
  const paths = [...Object.keys(seen ?? {}), ...(changes ?? []).map(({ path }) => path)]
  return newRules(log.entries, io.lastTree(), paths, io.access.files.blobs).catch(() => [])
}
