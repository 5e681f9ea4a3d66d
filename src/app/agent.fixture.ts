import { createAgent } from '../agent/agent'
import { newEntry } from '../chat/entry'
import { createTextSearch } from '../code/text-search'
import { permissionsSchema } from '../modes/permissions'
import { MODES } from '../modes/table'
import { offer } from '../protocol/rpc'
import { CATALOGUE } from '../tools/catalogue'
import { storedProject } from '../workspace/workspace.fixture'

/** A reply of the scripted model that makes these calls, each `[name, args]`. */
export const calls = (...made) => ({
  calls: made.map(([name, args = {}]) => ({
    id: 'same',
    name,
    args: typeof args === 'string' ? args : JSON.stringify(args),
  })),
})

export const call = (name, args) => calls([name, args])

/** The real agent, tools and workspace in one thread, with a scripted model and a scripted user. */
export async function agentOn(files, { contextWindow, tools = CATALOGUE } = {}) {
  const project = await storedProject(files)
  const [log, requests, approvals] = [[], [], []]
  let script = []

  const model = {
    contextWindow,
    async reply(request) {
      requests.push(request)
      const next = typeof script === 'function' ? script : (script.shift() ?? 'Done.')
      const reply = typeof next === 'function' ? await next(request) : next
      return { text: '', calls: [], finish: 'stop', ...(typeof reply === 'string' ? { text: reply } : reply) }
    },
  }
  const agent = createAgent({
    toolsFor: async () => tools,
    createModel: () => model,
    loadLog: async () => [...log],
    storeEntry: async (_, entry) => void log.push(entry),
    search: { over: searchOver },
  })

  /**
   * `replies` is a list, or a function that answers every request. `services` is an object, or a function
   * of the turn's scope. `rights` gives the turn another grant than its mode's.
   */
  async function turn(mode, replies, options = {}) {
    const {
      permissions,
      overrides = {},
      approve = () => ({ allow: 'once' }),
      message,
      services,
      rights = MODES[mode].rights,
      ...spec
    } = options
    const entry = newEntry({ type: 'user', text: 'Go.', mode, ...message })
    const start = log.push(entry)
    script = replies
    const policy = {
      modes: [mode],
      settings: { permissions: permissionsSchema.parse(permissions), overrides },
    }
    const [ending, allRights, onRights] = [new AbortController(), [rights], []]
    const access = await project.grant(rights, { id: entry.id, turn: entry.id })
    const scope = {
      id: entry.id,
      chat: { id: 'chat', copy: 'main' },
      mode,
      access,
      rights: () => allRights,
      onRights: (listener) => onRights.push(listener),
      signal: ending.signal,
    }
    const host = offer({
      ...(typeof services === 'function' ? services(scope) : services),
      policy: () => policy,
      report() {},
      ask: () => 'Blue.',
      approve: (request, signal) => approve(request, signal, approvals.push(request)),
    })
    const switchTo = (next) => {
      project.workspace.narrow(entry.id, MODES[next].rights)
      allRights.push(MODES[next].rights)
      for (const listener of onRights) listener()
      agent.setPolicy({ ...policy, modes: (policy.modes = [...policy.modes, next]) })
    }
    kit.switchTo = switchTo
    const turnSpec = { chat: scope.chat, policy, models: [], agreed: [], services: [], ...spec }
    const outcome = await agent.runTurn(
      turnSpec,
      await access.share(),
      host.port,
      new AbortController().signal,
    )
    await project.workspace.revoke(entry.id)
    ending.abort()
    const results = log.slice(start).filter(({ type }) => type === 'result')
    const receipt = await project.workspace.receipt(project.id, entry.id)
    log.push(newEntry({ type: 'end', turn: entry.id, outcome, receipt }))
    return {
      outcome,
      results,
      texts: results.map(({ text }) => text),
      statuses: results.map(({ status }) => status),
    }
  }

  const kit = { ...project, log, requests, approvals, turn }
  return kit
}

function searchOver(access) {
  const search = createTextSearch()
  let following
  const ready = () => (following ??= access.share().then((port) => search.follow(port)))
  return {
    grep: (query) => ready().then(() => search.grep(query)),
    glob: (pattern) => ready().then(() => search.glob(pattern)),
  }
}
