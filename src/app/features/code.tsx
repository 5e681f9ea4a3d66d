import { lazy, onCleanup } from 'solid-js'
import { liveEntries } from '../../chat/log'
import { editorLanguage } from '../../code/turn/editor-language'
import { workersUnder, type CodeThreads } from '../../code/turn/threads'
import { codeService, type CodeEnvironment } from '../../code/turn/turn-code'
import { hasSyntaxCheck } from '../../protocol/code'
import { embeddingsEndpoint, type EmbeddingsEndpoint } from '../../protocol/embeddings'
import { DisposableThread } from '../../protocol/thread'
import type { Feature } from '../feature'
import { retrievedContext } from '../retrieved-context'

const EmbeddingsSettings = lazy(() => import('../../ui/code/EmbeddingsSettings'))

/** Long enough for the project's first paint. */
const INDEX_AFTER_MS = 300

const code: Feature = (project, platform) => {
  const startLanguage = () =>
    new Worker(new URL('../../../workers/language.ts', import.meta.url), { type: 'module' })
  const threads: CodeThreads = {
    index: new DisposableThread(
      () =>
        new Worker(new URL('../../../workers/code-index.ts', import.meta.url), {
          type: 'module',
          name: project.id,
        }),
    ),
    syntax: new DisposableThread(startLanguage),
    language: new DisposableThread(startLanguage),
  }
  const environment: CodeEnvironment = {
    threads,
    pace: { ms: Infinity },
    tree: () => project.tree(),
    activeEditor: () => project.desk.activeEditor(),
    endpoint: () => embeddingsEndpoint(project.settings),
    contacted: (url) => platform.contacted(url, 'Embeddings'),
  }

  // A chat's first message wants the index, and its first edit the parser. A failure shows at their first use.
  const indexing = setTimeout(() => {
    const { index } = workersUnder(project.access, threads)
    void Promise.allSettled([
      index((jobs, grant) => jobs.follow(grant)).then(() => index((jobs, grant) => jobs.warmUp(grant))),
      threads.syntax.run((api) => api.edits.warmUp()),
    ])
  }, INDEX_AFTER_MS)
  onCleanup(() => {
    clearTimeout(indexing)
    for (const thread of [threads.index, threads.syntax, threads.language]) thread.dispose()
  })

  async function tryEndpoint(endpoint: EmbeddingsEndpoint): Promise<void> {
    const { fetchEmbeddings } = await import('../../code/retrieval/embeddings-client')
    environment.contacted(endpoint.url)
    await fetchEmbeddings(endpoint, ['test'])
  }

  return {
    services: { code: { open: async (turn) => codeService(turn, environment) } },
    async attach(message, turn) {
      const conversation = await project.chats.open(turn.chat.id)
      return retrievedContext(message, liveEntries(conversation.log()), turn, environment)
    },
    async editor(path, onCopy) {
      if (!hasSyntaxCheck(path)) return []
      const { languageFeatures } = await import('../../ui/code/language-features')
      return languageFeatures(path, editorLanguage(workersUnder(onCopy.access, threads)), onCopy)
    },
    settings: [
      {
        id: 'code-search',
        title: 'Code search',
        order: 20,
        component: () => <EmbeddingsSettings tryEndpoint={tryEndpoint} />,
      },
    ],
  }
}

export default code
