// Runs in a bare page: the built workspace worker, without the app around it.
import { Mirror } from '../../src/protocol/files'
import { link } from '../../src/protocol/rpc'
import { connectThread } from '../../src/protocol/thread'

const never = new AbortController().signal

export function startWorkspace() {
  const thread = connectThread(new Worker('workspace.js', { type: 'module' }))
  const workspace = thread.api
  return {
    workspace,
    stop: () => thread.terminate(),
    create: async (source) => (await workspace.create('test', source, () => {}, never)).project.id,

    async open(project, turn) {
      await workspace.setWritable(project, true)
      const id = crypto.randomUUID()
      const spec = { id, project, turn, copy: 'main', rights: { access: 'write' }, seesSecrets: true }
      const { files, git } = link(await workspace.grant(spec)).api
      return {
        files,
        tree: () => new Mirror().sync(files),
        async git(...args) {
          const { stdout, stderr, exitCode } = await git.command({ args }, never)
          if (exitCode !== 0) throw new Error(`git ${args.join(' ')}: ${stdout}${stderr}`)
          return stdout
        },
      }
    },
  }
}
