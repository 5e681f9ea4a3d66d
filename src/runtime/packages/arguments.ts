import { installerCommand, type InstallerCommand } from './commands'
import type { List } from './manifest'
import type { RegistryOptions } from './registry'
import type { PeerPolicy } from './resolve'

export interface Request {
  command: InstallerCommand
  names: string[]
  list?: List
  exact?: boolean
  /** Leaves package.json and the lockfile as they are. */
  unsaved?: boolean
  omitDev?: boolean
  lockfileOnly?: boolean
  all?: boolean
  peers: PeerPolicy
  network: RegistryOptions['network']
}

const FLAGS: [spellings: string, meaning: Partial<Request>][] = [
  ['-P --save-prod', { list: 'dependencies' }],
  ['-D --save-dev', { list: 'devDependencies' }],
  ['-O --save-optional', { list: 'optionalDependencies' }],
  ['--save-peer', { list: 'peerDependencies' }],
  ['-E --save-exact', { exact: true }],
  ['--no-save', { unsaved: true }],
  ['--omit=dev --production', { omitDev: true }],
  ['--package-lock-only', { lockfileOnly: true }],
  ['-a --all', { all: true }],
  ['--legacy-peer-deps', { peers: 'legacy' }],
  ['-f --force', { peers: 'force' }],
  ['--offline', { network: 'offline' }],
  ['--prefer-offline', { network: 'prefer-offline' }],
  [
    '-S --save --ignore-scripts --no-audit --no-fund --no-progress --depth=0 --include=dev -s --silent -q --quiet --loglevel=error -y --yes',
    {},
  ],
]

/** An option that is not known is refused: to ignore `--dry-run` or `--global` would do the wrong thing. */
export function parseArguments(args: string[], npmrc: string): Request {
  const words = args
    .join('\0')
    .replace(/(--omit|--include|--depth|--loglevel)\0/g, '$1=')
    .split('\0')
    .flatMap((word) =>
      /^-[a-z]{2,}$/i.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [word],
    )
  const [verb = '', ...names] = words.filter((word) => !word.startsWith('-'))
  const command = installerCommand(words)
  if (!command) throw unsupported(`npm ${verb}`)
  if (command === 'ci' && names.length > 0)
    throw new Error('npm ci takes no names. Use npm install to add one.')
  if (command === 'uninstall' && names.length === 0) throw new Error('Name the packages to uninstall.')

  const request: Request = { command, names, peers: 'strict', network: 'online' }
  const configured = Array.from(
    npmrc.matchAll(/^(legacy-peer-deps|save-exact) *= *true/gm),
    ([, name]) => `--${name}`,
  )
  for (const flag of [...configured, ...words.filter((word) => word.startsWith('-'))]) {
    const known = FLAGS.find(([spellings]) => spellings.split(' ').includes(flag))
    if (!known) throw unsupported(`The option ${flag}`)
    Object.assign(request, known[1])
  }
  return request
}

export const unsupported = (what: string): Error =>
  new Error(`${what} is not supported by the embedded engine's npm. Use WebContainer for it.`)
