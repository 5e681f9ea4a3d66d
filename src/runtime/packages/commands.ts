const SPELLINGS = {
  install: ['install', 'i', 'add'],
  ci: ['ci', 'clean-install'],
  uninstall: ['uninstall', 'remove', 'rm', 'un', 'r'],
  ls: ['ls', 'list'],
}

export type InstallerCommand = keyof typeof SPELLINGS

/** Which of the installer's commands these arguments of npm are, if any. */
export function installerCommand(args: string[]): InstallerCommand | undefined {
  const verb = args.find((arg) => !arg.startsWith('-')) ?? ''
  return (Object.keys(SPELLINGS) as InstallerCommand[]).find((it) => SPELLINGS[it].includes(verb))
}

/** Even an uninstall fetches what is missing. */
export const needsRegistry = (args: string[]): boolean =>
  (installerCommand(args) ?? 'ls') !== 'ls' &&
  args.findLast((arg) => arg.endsWith('-offline')) !== '--offline'
