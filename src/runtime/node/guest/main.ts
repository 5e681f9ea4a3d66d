// The worker that runs one program, inside the sandbox frame.
import './globals'
import { messageOf } from '../../../fs/text'
import type { Job } from '../messages'
import { connect, print, send } from './channel'
import { runNode } from './command-line'
import { startProcess } from './lifecycle'
import { rewriteModule } from './modules/rewrite'
import { installStackTraces } from './stack'
import { mount, writeBack } from './volume'
import { completeWebCrypto } from './web-crypto'

function exit(code: number): void {
  writeBack()
  send({ kind: 'exit', code })
}

async function run({ invocation, snapshot }: Job, frame: MessagePort): Promise<void> {
  const [program] = invocation.argv
  try {
    completeWebCrypto(frame)
    mount(snapshot, invocation.stdin)
    startProcess(invocation)
    if (program === 'vitest') (await import('./vitest/run')).runVitest(invocation, exit)
    else runNode(invocation, exit)
  } catch (error) {
    print('stderr', `${program}: ${messageOf(error)}\n`)
    exit(1)
  }
}

/** A worker that is kept waiting loads and compiles what the next test run would otherwise wait for. */
const warmUp = setTimeout(() => {
  void import('./vitest/run')
  rewriteModule(
    'import { a } from "a"; export function b(c) { for (const d of [c]) if (d) a({ d }, () => `${d.e + 1}`) }',
  )
  Object.getOwnPropertyDescriptors(globalThis)
}, 10)

installStackTraces()

addEventListener('message', ({ ports: [host, frame] }) => {
  clearTimeout(warmUp)
  connect(host!, (job) => void run(job, frame!))
})
