import type { Invocation, OnOutput } from './engine'

export type { TestResult } from '../chat/card'

/** The worker that stands between a grant and a program in the sandbox. */
export interface NodeHostApi {
  /** As `RunProgram`. `guest` leads to a fresh worker in the sandbox. */
  run(
    invocation: Invocation,
    access: MessagePort,
    guest: MessagePort,
    onOutput: OnOutput,
    signal: AbortSignal,
  ): Promise<number>
}

/** What `run_js` calls. */
export interface ScriptService {
  /** Resolves with the exit code. */
  run(code: string, onOutput: OnOutput, signal: AbortSignal): Promise<number>
}
