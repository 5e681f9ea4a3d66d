import type { Write } from '../../fs/change'
import { FOLDER } from '../../fs/entry'
import { formatBytes } from '../../fs/limits'
import { messageOf } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { OnOutput } from '../../protocol/engine'
import type { Access, GrantApi } from '../../protocol/files'
import type { NodeHostApi } from '../../protocol/node'
import { untilAborted, withPort } from '../../protocol/rpc'
import { guestMessage, type FileWrite, type HostMessage } from './messages'
import { Snapshots } from './snapshot'
import { transpile } from './transpile'

/** Nothing can make a program wait for its reader, so one that prints without end has to be stopped. */
const MAX_OUTPUT = 32 * 1024 * 1024
const OUTPUT_INTERVAL_MS = 16

/** Holds each run's grant, so that the program never does. */
export function createNodeHost(): NodeHostApi {
  const snapshots = new Snapshots()
  return {
    run: (invocation, access, guest, onOutput, signal) =>
      withPort<GrantApi, number>(access, async ({ files }) => {
        const output = batched(onOutput)
        try {
          const { tree, snapshot } = await snapshots.take(files)
          guest.postMessage({ kind: 'start', invocation, snapshot } satisfies HostMessage)
          return await serve(guest, tree, files, output.write, signal)
        } catch (error) {
          output.write('stderr', `${invocation.argv[0]}: ${messageOf(error)}\n`)
          return 1
        } finally {
          guest.close()
          output.flush()
        }
      }),
  }
}

/** Answers a program until it exits. A write that the grant refuses ends it, since it cannot be told. */
async function serve(
  guest: MessagePort,
  start: Tree,
  files: Access['files'],
  onOutput: OnOutput,
  signal: AbortSignal,
): Promise<number> {
  const exit = Promise.withResolvers<number>()
  let stored = Promise.resolve(start)
  let printed = 0

  async function receive(data: unknown): Promise<void> {
    const message = guestMessage.safeParse(data).data
    if (message?.kind === 'output') {
      printed += message.text.length
      if (printed > MAX_OUTPUT) throw new Error(`Stopped after printing ${formatBytes(MAX_OUTPUT)}.`)
      onOutput(message.stream, message.text)
    } else if (message?.kind === 'write') {
      stored = stored.then(async (tree) => {
        signal.throwIfAborted()
        return tree.apply(await files.apply(message.writes.map((write) => toWrite(write, tree))))
      })
      await stored
    } else if (message?.kind === 'transpile') {
      const result = await transpile(message.source)
      guest.postMessage({ kind: 'transpiled', id: message.id, result } satisfies HostMessage)
    } else if (message?.kind === 'exit') {
      guest.close()
      guest.onmessage = null
      exit.resolve(message.code & 0xff)
    }
  }

  guest.onmessage = ({ data }) => void receive(data).catch(exit.reject)
  try {
    return await Promise.race([exit.promise, untilAborted(signal).then(() => 1)])
  } finally {
    guest.onmessage = null
    await stored
  }
}

/** The program works on a snapshot, so it must not overwrite what someone else has changed since. */
function toWrite({ path, now }: FileWrite, seen: Tree): Write {
  const hash = seen.get(path)?.hash
  if (typeof now === 'object') return { path, content: now.bytes, mode: now.mode, expect: hash ?? null }
  return { path, content: now === 'folder' ? FOLDER : null, expect: hash || undefined }
}

/** Joins a burst of small writes, so that the main thread sees a few messages for each frame. */
function batched(onOutput: OnOutput): { write: OnOutput; flush(): void } {
  let waiting: Parameters<OnOutput>[] = []
  function flush(): void {
    for (const [stream, text] of waiting) onOutput(stream, text)
    waiting = []
  }
  return {
    flush,
    write(stream, text) {
      const last = waiting.at(-1)
      if (!last) setTimeout(flush, OUTPUT_INTERVAL_MS)
      if (last?.[0] === stream) last[1] += text
      else waiting.push([stream, text])
    },
  }
}
