import type { Access } from '../../protocol/files'
import type { Remote } from '../../protocol/rpc'
import type { DisposableThread } from '../../protocol/thread'
import type { OverPorts } from '../grant-files'
import type { Language } from '../language/language'
import type { Retrieval } from '../retrieval/retrieval'
import type { editReviewer } from '../syntax/edit-review'
import type { Syntax } from '../syntax/syntax'

interface LanguageWorker {
  edits: typeof editReviewer
  syntax: OverPorts<Syntax>
  project: { language: OverPorts<Language> }
}

export interface CodeThreads {
  index: DisposableThread<OverPorts<Retrieval>>
  syntax: DisposableThread<LanguageWorker>
  language: DisposableThread<LanguageWorker>
}

/** Runs a job with a port to the grant. Aborting `signal` terminates the thread. */
type Ask<Jobs> = <Result>(
  job: (jobs: Remote<OverPorts<Jobs>>, grant: MessagePort) => Promise<Result>,
  signal?: AbortSignal,
) => Promise<Result>

export interface Workers {
  index: Ask<Retrieval>
  syntax: Ask<Syntax>
  language: Ask<Language>
}

/** The threads, as they answer under one grant. They get no right to write. */
export function workersUnder(access: Access, threads: CodeThreads): Workers {
  const share = () => access.share({ access: 'read' })
  return {
    index: (job, signal) => threads.index.run(async (api) => job(api, await share()), signal),
    syntax: (job, signal) => threads.syntax.run(async (api) => job(api.syntax, await share()), signal),
    language: (job, signal) =>
      threads.language.run(async (api) => job(api.project.language, await share()), signal),
  }
}
