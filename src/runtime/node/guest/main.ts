// The worker that runs one program, inside the sandbox frame.
import './globals'
import { messageOf } from '../../../fs/text'
import { connect, print, send } from './channel'
import { runNode } from './command-line'
import { startProcess } from './lifecycle'
import { installStackTraces } from './stack'
import { runVitest } from './vitest/run'
import { mount, writeBack } from './volume'
import { completeWebCrypto } from './web-crypto'

/** Node's exit code for an option that it does not know. */
const BAD_OPTION = 9

function exit(code: number): void {
  writeBack()
  send({ kind: 'exit', code })
}

installStackTraces()

addEventListener('message', ({ ports }) =>
  connect(ports[0]!, ({ invocation, snapshot }) => {
    completeWebCrypto(ports[1]!)
    const [program] = invocation.argv
    mount(snapshot, invocation.stdin)
    startProcess(invocation)
    try {
      if (program === 'vitest') runVitest(invocation, exit)
      else runNode(invocation, exit)
    } catch (error) {
      print('stderr', `${program}: ${messageOf(error)}\n`)
      exit(BAD_OPTION)
    }
  }),
)
