import { createAgent } from '../src/agent/agent'
import { SearchThread } from '../src/protocol/search'
import { serveThread } from '../src/protocol/thread'
import { createModel, preload } from '../src/providers/model'
import { appendToLog, loadLog } from '../src/storage/chats'
import { openDatabase } from '../src/storage/database'
import { toolsFor } from '../src/tools/catalogue'
import { TOUR_PROVIDER, tourModel } from '../src/tour/model'

const database = openDatabase()

serveThread(
  createAgent({
    toolsFor,
    createModel: (configs) =>
      configs[0]?.provider === TOUR_PROVIDER ? tourModel(configs[0]) : createModel(configs),
    preloadModel: preload,
    loadLog: async (chat) => loadLog(await database, chat),
    storeEntry: async (chat, entry) => appendToLog(await database, chat, [entry]),
    search: new SearchThread(() => new Worker(new URL('./search.ts', import.meta.url), { type: 'module' })),
  }),
)
