import * as z from 'zod'
import type { LogEntry, Outcome, ToolResult } from '../chat/entry'
import type { ToolSchema } from '../chat/message'
import type { Tree } from '../fs/tree'
import type { Effect, EffectKind } from '../modes/effect'
import type { Specialist } from '../modes/specialists'
import type { ModeName } from '../modes/table'
import type { ProposedDiff, TurnHost } from '../protocol/agent'
import type { Access } from '../protocol/files'
import type { Remote } from '../protocol/rpc'
import type { TextSearch } from '../protocol/search'

/** All the I/O that a tool has. */
export interface ToolContext {
  /** The turn's grant. */
  access: Access
  /** The files as they are now. */
  tree(): Promise<Tree>
  search: TextSearch
  host: Pick<Remote<TurnHost>, 'ask'>
  /** One of the main thread's services, by the name that its feature gave it. */
  service<Api>(name: string): Remote<Api>
  /** The mode that the message was sent in, or Ask for a subagent that only reads. */
  mode: ModeName
  /** The chat so far. */
  entries(): readonly LogEntry[]
  /** The hash of a file as the model last saw it. */
  seen(path: string): string | undefined
  /** Runs a subagent to its end, with a fresh context and no more rights than this turn has. */
  delegate(specialist: Specialist, prompt: string): Promise<{ entries: LogEntry[]; outcome: Outcome }>
  /** Set for a subagent's calls, and different for each subagent. */
  subagent?: string
  callId: string
  /** Streams into the call's card. */
  output(delta: string): void
  signal: AbortSignal
}

export type ToolOutput = Pick<
  ToolResult,
  'text' | 'summary' | 'images' | 'changes' | 'remembered' | 'seen' | 'card'
> & {
  /** For a failure that has more to show than a thrown error can carry. */
  failed?: boolean
  endsTurn?: boolean
}

/** A call whose arguments are valid and whose effects are known. Nothing has happened yet. */
export interface PreparedCall {
  effects: readonly Effect[]
  diffs?: ProposedDiff[]
  run(): Promise<ToolOutput>
}

export interface Tool extends ToolSchema {
  /** What a mode must allow for the tool to be offered at all. */
  needs: EffectKind
  /** The service without which it is not offered. */
  service?: string
  /** Whether this call may run beside others. */
  isParallel(args: unknown): boolean
  prepare(args: unknown, context: ToolContext): Promise<PreparedCall>
}

export interface ToolHead<Input extends z.ZodType> {
  name: string
  description: string
  input: Input
  /** Left out, the tool counts as writing: only Build and Agent offer it. */
  needs?: EffectKind
  service?: string
  /** Whether a call may run beside others. By default, only reads do. */
  parallel?: boolean | ((args: z.output<Input>) => boolean)
}

type Step<Input extends z.ZodType, Result> = (args: z.output<Input>, context: ToolContext) => Result

type ToolBody<Input extends z.ZodType> =
  | {
      /** What this call does beyond `needs`. It must not change anything. */
      effects?: Step<Input, readonly Effect[] | Promise<readonly Effect[]>>
      run: Step<Input, Promise<ToolOutput>>
    }
  /** For a tool that must do exactly what it showed when it asked. */
  | { prepare: Step<Input, Promise<PreparedCall>> }

/** A tool reports a failure by throwing an error that tells the model what to do instead. */
export function defineTool<Input extends z.ZodType>(tool: ToolHead<Input> & ToolBody<Input>): Tool {
  const { name, description, input, service, needs = 'unknown', parallel = needs === 'read' } = tool
  return {
    name,
    description,
    parameters: jsonSchemaOf(input),
    needs,
    service,
    isParallel(given) {
      if (typeof parallel === 'boolean') return parallel
      const parsed = input.safeParse(withoutNulls(given))
      return parsed.success && parallel(parsed.data)
    },
    async prepare(given, context) {
      const parsed = input.safeParse(withoutNulls(given))
      if (!parsed.success) throw new Error(`Invalid arguments for ${name}:\n${z.prettifyError(parsed.error)}`)
      if ('prepare' in tool) return tool.prepare(parsed.data, context)
      const effects = (await tool.effects?.(parsed.data, context)) ?? []
      return { effects, run: () => tool.run(parsed.data, context) }
    },
  }
}

/** Every character is sent with every request, so bounds that only validation needs are left out. */
function jsonSchemaOf(input: z.ZodType): ToolSchema['parameters'] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      for (const bound of ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'] as const) {
        delete jsonSchema[bound]
      }
    },
  })
  return schema
}

/** Models write `null` for an argument that they leave out, and no built-in tool takes one. */
const withoutNulls = (args: unknown): unknown =>
  JSON.parse(JSON.stringify(args ?? {}, (_, value: unknown) => value ?? undefined))
