import { link, offer } from '../protocol/rpc'
import { newSession } from '../protocol/shell'
import { Shell } from '../runtime/processes/shell'
import { createShellService } from '../runtime/shell/service'
import { storedProject } from '../workspace/workspace.fixture'

/** The shell worker's service, behind a real port but on this thread. */
function workersHere() {
  const { api } = link(offer(createShellService()).port)
  return { run: (job) => job(api) }
}

/** A shell over a stored project. It has no Node: `programs` lists what would have been handed to an engine. */
export async function shellOn(files, { rights = { access: 'write' }, screen, agreed } = {}) {
  const project = await storedProject(files)
  const access = await project.grant(rights, { turn: 'turn' })
  const programs = []
  const engine = {
    name: 'embedded',
    async run(invocation, port) {
      programs.push(invocation)
      port.close()
      return 0
    },
  }
  let failedRuns = 0
  const onTestsFailed = () => failedRuns++
  const registryHost = () => 'registry.test'
  const shell = new Shell({
    workers: workersHere(),
    access,
    session: newSession(),
    registryHost,
    onTestsFailed,
  })

  async function run(command, onOutput = () => {}) {
    let output = ''
    const collect = (text) => onOutput((output += text))
    const how = { engine: async () => engine, screen, agreed }
    const exitCode = await shell.run(command, how, collect, new AbortController().signal)
    return { output, exitCode }
  }
  return {
    ...project,
    shell,
    programs,
    failedRuns: () => failedRuns,
    run,
    sh: async (command) => (await run(command)).output,
  }
}
