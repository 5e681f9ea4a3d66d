import { messageOf, plainText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { CodeMatches, CodeService, EditorFocus } from '../../protocol/code'
import type { EmbeddingsEndpoint } from '../../protocol/embeddings'
import type { Access } from '../../protocol/files'
import type { SearchRequest } from '../retrieval/retrieval'
import { within } from '../time-limit'
import { createEditCheck, traitsOf, type Pace, type ProjectTraits } from './edit-check'
import { workersUnder, type CodeThreads } from './threads'

/** What the open project lends to each turn. */
export interface CodeEnvironment {
  threads: CodeThreads
  pace: Pace
  /** The main copy. It only decides how long to wait for a check. */
  tree(): Tree
  activeEditor(): EditorFocus | undefined
  endpoint(): EmbeddingsEndpoint | undefined
  contacted(url: string): void
}

interface Turn {
  access: Access
  signal: AbortSignal
}

const SEARCH = { limit: 8, excerptLines: 8, waitMs: 8000 }

/** `waitMs` is how long the embeddings endpoint may take, if there is one. The turn's end stops its work. */
export async function searchUnder(
  turn: Turn,
  environment: CodeEnvironment,
  { waitMs, ...request }: Omit<SearchRequest, 'vectors'> & { waitMs: number },
): Promise<CodeMatches> {
  const { index } = workersUnder(turn.access, environment.threads)
  const endpoint = environment.endpoint()
  if (!endpoint) return index((jobs, grant) => jobs.search(grant, request))

  environment.contacted(endpoint.url)
  const embedding = index((jobs, grant) => jobs.embed(grant, endpoint, turn.signal))
  const failure = await within(
    waitMs / 2,
    embedding.then(() => undefined, messageOf),
  )
  const vectors = failure ? undefined : { endpoint, waitMs: waitMs / 2 }
  const { matches, caveat } = await index((jobs, grant) => jobs.search(grant, { ...request, vectors }))
  return { matches, caveat: failure ?? caveat }
}

export function codeService(turn: Turn, environment: CodeEnvironment): CodeService {
  const { syntax, language } = workersUnder(turn.access, environment.threads)
  let traits: ProjectTraits | undefined

  return {
    problemsCaused: createEditCheck(
      {
        syntax: (edits, signal) =>
          environment.threads.syntax.run((api) => api.edits.reviewEdits(edits), signal),
        types: (changes, signal) => language((jobs, grant) => jobs.errorsCaused(grant, changes), signal),
      },
      () => (traits ??= traitsOf(environment.tree())),
      environment.pace,
    ),

    async diagnostics(path, signal) {
      const { hasScripts, ...others } = await syntax((jobs, grant) => jobs.diagnostics(grant, path), signal)
      if (!hasScripts) return others
      const { problems, checked, notInstalled } = await language(
        (jobs, grant) => jobs.diagnostics(grant, path),
        signal,
      )
      return { problems: [...problems, ...others.problems], checked: checked + others.checked, notInstalled }
    },

    async activeEditor() {
      const focus = environment.activeEditor()
      const file = focus && (await turn.access.files.read(focus.path))
      if (!file) return undefined
      // The turn may be on another working copy than the editor.
      const text = plainText(file.bytes).includes(focus.selection.text) ? focus.selection.text : ''
      return { path: focus.path, selection: { ...focus.selection, text } }
    },

    search: (query) => searchUnder(turn, environment, { query, ...SEARCH }),
    pdfText: (hash, signal) => syntax((jobs, grant) => jobs.pdfText(grant, hash), signal),
    symbols: (path, signal) => syntax((jobs, grant) => jobs.symbols(grant, path), signal),
    definition: (symbol, signal) => language((jobs, grant) => jobs.definition(grant, symbol), signal),
    references: (symbol, signal) => language((jobs, grant) => jobs.references(grant, symbol), signal),
    hover: (symbol, signal) => language((jobs, grant) => jobs.hover(grant, symbol), signal),
    graph: (query, signal) => language((jobs, grant) => jobs.graph(grant, query), signal),
  }
}
