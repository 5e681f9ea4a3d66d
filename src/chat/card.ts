import type { LogEntry } from './entry'
import type { Plan } from './plan'

/** What a tool shows the user beyond its text. */
export type Card =
  /** `basis` has the hash of each listed file when the plan was written, or `null` if it did not exist. */
  | { kind: 'plan'; plan: Plan; basis: Record<string, string | null> }
  | { kind: 'checklist'; items: ChecklistItem[] }
  /** Steps of the live plan, counted from 1, that the model reports as done. */
  | { kind: 'steps-done'; steps: number[] }
  | { kind: 'findings'; report: FindingsReport }
  | { kind: 'tests'; tests: TestResult[] }
  | { kind: 'download'; name: string; mediaType: string; content: string }
  | { kind: 'subagent'; agent: string; entries: LogEntry[] }
  | { kind: 'automation'; automation: AutomationProposal }

export interface ChecklistItem {
  text: string
  done: boolean
}

export interface FindingsReport {
  verdict: 'pass' | 'concerns' | 'fail'
  summary: string
  findings: {
    severity: 'high' | 'medium' | 'low'
    title: string
    detail: string
    path?: string
    line?: number
  }[]
}

export interface TestResult {
  file: string
  name: string
  state: 'passed' | 'failed' | 'skipped'
  error?: string
}

export interface AutomationProposal {
  title: string
  trigger: { on: 'commit' | 'failed-tests' | 'hand' } | { on: 'schedule'; everyMinutes: number }
  prompt: string
  mode: 'ask' | 'plan' | 'prepare' | 'build' | 'agent' | 'assess'
}
