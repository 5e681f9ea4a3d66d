// Node 20 has no Web Locks. This has the part that one thread can use: exclusive locks, and `ifAvailable`.
const queues = new Map()

async function request(name, ...rest) {
  const [job, options = {}] = rest.reverse()
  if (options.ifAvailable && queues.has(name)) return job(null)
  const result = Promise.resolve(queues.get(name)).then(() => job({ name }))
  const released = result.catch(() => {}).then(() => queues.get(name) === released && queues.delete(name))
  queues.set(name, released)
  await released
  return result
}

globalThis.navigator ??= {}
navigator.locks ??= { request }
