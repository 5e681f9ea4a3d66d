import { defineCommand, type Command, type FsStat } from 'just-bash/browser'
import { isOnScreen, printed, type ShellContext } from './context'

const GAP = 2

/** For a person, a plain listing of one folder is in columns and in colour. */
export const lsCommand = ({ script: { columns } }: ShellContext): Command =>
  defineCommand('ls', async (args, call) => {
    const result = await call.origCommand!(args)
    const [folder = '.', ...others] = args.filter((arg) => !/^-[aA]$/.test(arg))
    const isPlain = !folder.startsWith('-') && others.length === 0 && result.exitCode === 0
    if (!columns || !isOnScreen('ls', call) || !isPlain) return result

    const names = result.stdout.split('\n').slice(0, -1)
    const width = names.reduce((most, name) => Math.max(most, name.length), 0) + GAP
    const height = Math.ceil(names.length / Math.max(1, Math.floor(columns / width)))
    const rows = Array.from({ length: height }, () => '')
    for (const [index, name] of names.entries()) {
      const stat = await call.fs.lstat(call.fs.resolvePath(call.cwd, `${folder}/${name}`)).catch(() => {})
      const padding = index + height < names.length ? ' '.repeat(width - name.length) : ''
      rows[index % height] += `\x1b[${stat ? colourOf(stat) : 0}m${name}\x1b[0m${padding}`
    }
    return printed(rows.map((row) => `${row}\n`).join(''))
  })

function colourOf({ isDirectory, isSymbolicLink, mode }: FsStat): number {
  if (isDirectory) return 34
  if (isSymbolicLink) return 36
  return mode & 0o100 ? 32 : 0
}
