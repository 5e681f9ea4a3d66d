import { defineCommand, type Command } from 'just-bash/browser'
import { newSession } from '../../../protocol/shell'
import { START_JOB } from '../rewrite'
import { environmentOf, failed, printed, type ShellContext } from './context'

export const jobCommands = ({ host, project, temp }: ShellContext): Command[] => [
  defineCommand(START_JOB, async ([command = ''], call) => {
    await project.save()
    const session = { ...newSession(environmentOf(call)), cwd: call.cwd, temp: await temp() }
    const id = await host.startJob(command, session)
    return printed(`[${id}] ${command}\n`)
  }),

  defineCommand('jobs', async () => {
    const lines = (await host.jobs()).map(({ id, command, exitCode }) => {
      const state = exitCode === undefined ? 'Running' : exitCode === 0 ? 'Done' : `Exit ${exitCode}`
      return `[${id}] ${state.padEnd(9)} ${command}\n`
    })
    return printed(lines.join(''))
  }),

  defineCommand('kill', async (args) => {
    const jobs = args.filter((arg) => !arg.startsWith('-'))
    if (jobs.length === 0) return failed('kill: name a job, as in `kill %1`. `jobs` lists them.', 2)
    for (const job of jobs) {
      if (!(await host.killJob(Number(job.replace('%', ''))))) return failed(`kill: ${job}: no such job`)
    }
    return printed('')
  }),
]
