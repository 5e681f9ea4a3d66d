import type { Files, GrantApi } from '../protocol/files'
import { withPort, type Remote } from '../protocol/rpc'

/** All that the code workers need of a grant. */
export type GrantFiles = Pick<Remote<Files>, 'sync' | 'blobs'>

type Job = (files: GrantFiles, ...args: never[]) => Promise<unknown>

export type OverPorts<Jobs> = {
  [Name in keyof Jobs]: Jobs[Name] extends (files: GrantFiles, ...args: infer Args) => infer Result
    ? (grant: MessagePort, ...args: Args) => Result
    : never
}

/** The same jobs for another thread, which names the grant that each is to follow by a port. */
export function overPorts<Jobs extends Record<string, Job>>(jobs: Jobs): OverPorts<Jobs> {
  const served = Object.entries(jobs).map(([name, job]) => [
    name,
    (grant: MessagePort, ...args: never[]) =>
      withPort<GrantApi, unknown>(grant, ({ files }) => job(files, ...args)),
  ])
  return Object.fromEntries(served) as OverPorts<Jobs>
}

/** Runs jobs one after another, so that no two grants' files are ever mixed. */
export function createQueue(): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve()
  return (job) => {
    const result = last.then(job)
    last = result.catch(() => {})
    return result
  }
}
