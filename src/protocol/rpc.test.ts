import { expect, test } from 'vitest'
import { link, offer, untilAborted, withPort } from './rpc'

test('callbacks, namespaces and ports cross the connection', async () => {
  const inner = { hello: () => 'hello' }
  const api = {
    maths: Promise.resolve({ twice: async (next) => 2 * (await next()) }),
    open: () => offer(inner).port,
  }
  await withPort(offer(api).port, async (remote) => {
    expect(await remote.maths.twice(() => 21)).toBe(42)
    expect(await withPort(await remote.open(), (other) => other.hello())).toBe('hello')
  })
})

test('an abort reaches the other end', async () => {
  const controller = new AbortController()
  const api = { wait: (started, signal) => started().then(() => untilAborted(signal).then(() => 'aborted')) }
  const waiting = withPort(offer(api).port, (remote) =>
    remote.wait(() => controller.abort(), controller.signal),
  )
  expect(await waiting).toBe('aborted')
})

test('closing one end rejects the calls of the other, with the reason', async () => {
  const served = offer({ hang: () => new Promise(() => served.close('Revoked.')) })
  const { api } = link(served.port)
  await expect(api.hang()).rejects.toThrow('Revoked.')
  await expect(api.hang()).rejects.toThrow('Revoked.')
})

test('nothing can be called but what was offered', () =>
  withPort(offer({ run: () => 1 }).port, async (remote) => {
    await expect(remote.constructor.constructor('return 1')).rejects.toThrow('not available')
    await expect(remote.run.constructor('return 1')).rejects.toThrow('not available')
  }))
