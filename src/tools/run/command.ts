import type { Effect } from '../../modes/effect'
import { MODES } from '../../modes/table'
import { newHost, type FirstUse } from '../../protocol/first-use'
import { gitEffects } from '../../protocol/git-command-line'
import { hostsOfGit } from '../../protocol/git-hosts'
import {
  WEBCONTAINER_FIRST_USE,
  type CommandOutcome,
  type CommandRequest,
  type Judgement,
  type ShellService,
} from '../../protocol/shell'
import type { ToolContext, ToolOutput } from '../tool'

type Limits = Pick<CommandRequest, 'timeoutSeconds' | 'keep' | 'fresh'>

interface PreparedCommand {
  effects: Effect[]
  run(limits: Limits, onOutput?: (text: string) => void): Promise<CommandOutcome>
}

export const OUTPUT_KEPT = 12_000

export const shellOf = (context: ToolContext) => context.service<ShellService>('shell')

/** Works out from the parse what a command would do. It then runs with no more rights than that needs. */
export async function prepareCommand(command: string, context: ToolContext): Promise<PreparedCommand> {
  const shell = shellOf(context)
  const judgement = await shell.judge(command, context.signal)
  const ofGit = judgement.git
    .flatMap((args) => gitEffects(args))
    .filter(({ kind }) => kind !== 'first-use')
    .map((effect) => ('command' in effect ? { ...effect, command } : effect))
  const readOnly = judgement.readOnly && ofGit.length === 0
  const firstUses = await firstUsesIn(judgement, context)
  const declared = firstUses.map(({ key }) => key)
  const approved = ofGit.flatMap((effect) => (effect.kind === 'irreversible' ? [effect.what] : []))

  return {
    effects: [{ kind: readOnly ? 'inspect' : 'run', command }, ...ofGit, ...firstUses],
    run: (limits, onOutput = context.output) =>
      shell.run(
        { command, readOnly, approved, declared, subagent: context.subagent, ...limits },
        onOutput,
        context.signal,
      ),
  }
}

async function firstUsesIn(
  { git, usesNode, installs }: Judgement,
  context: ToolContext,
): Promise<FirstUse[]> {
  const hosts = (await Promise.all(git.map((args) => hostsOfGit(args, context.access.git)))).flat()
  // Asking which engine would start WebContainer, which a mode that runs no code has no use for.
  if (!usesNode || !MODES[context.mode].allows.includes('run')) return hosts
  const shell = shellOf(context)
  if ((await shell.engine()) === 'webcontainer') return [...hosts, WEBCONTAINER_FIRST_USE]
  if (!installs) return hosts
  const registry = await shell.registryHost()
  return [...hosts, newHost(registry, `get packages from ${registry}`)]
}

/** What the model is told beside the output, if the command did not simply succeed. */
function endingOf({ ended, exitCode }: CommandOutcome): string | undefined {
  if (ended === 'timeout') return 'Timed out, and was stopped'
  if (ended === 'mode') return 'Stopped, because the user changed the mode'
  return exitCode === 0 ? undefined : `Exit code ${exitCode}`
}

export function report(outcome: CommandOutcome, ...notes: (string | false)[]): ToolOutput {
  const ending = endingOf(outcome)
  const lines = [outcome.output.trimEnd(), ...[ending, ...notes].map((note) => note && `[${note}]`)]
  return {
    text: lines.filter(Boolean).join('\n') || '[No output]',
    summary: ending,
    failed: ending !== undefined,
  }
}
