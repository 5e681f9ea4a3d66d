// `npm` and `npx` for the embedded engine. Scripts run in this shell; installing is the engine's job.

import type { ExecResult } from 'just-bash/browser'
import { basename, dirname } from '../../../fs/path'
import { decodeText, messageOf } from '../../../fs/text'
import { quoteWord } from '../../../protocol/engine'
import { installerCommand } from '../../packages/commands'
import { failed, printed, type Call } from './context'

export interface Launcher {
  call: Call
  /** The programs that need no package. */
  builtIn: string[]
  program(argv: string[]): Promise<ExecResult>
  script(command: string, cwd: string, variables: Record<string, string>, banner: string): Promise<ExecResult>
  /** Makes a JavaScript file a command, for the rest of the script. */
  addBin(name: string, file: string): void
}

interface Manifest {
  name?: string
  version?: string
  scripts?: Record<string, string>
}

const SHORTHANDS = new Map(Object.entries({ test: 'test', t: 'test', start: 'start', stop: 'stop' }))
const SILENT = /^(-s|--silent|-q|--quiet)$/

export async function npm(args: string[], launcher: Launcher): Promise<ExecResult> {
  const split = args.includes('--') ? args.indexOf('--') : args.length
  const flags = args.slice(0, split).filter((arg) => arg.startsWith('-'))
  const [verb = '', ...words] = [
    ...args.slice(0, split).filter((arg) => !flags.includes(arg)),
    ...args.slice(split + 1),
  ]

  if (installerCommand(args)) return launcher.program(['npm', ...args])
  if (verb === 'exec' || verb === 'x') return npx(words, launcher)
  if (verb === 'init' && words.length === 0) return init(launcher.call)
  if (verb !== 'run' && verb !== 'run-script' && !SHORTHANDS.has(verb)) {
    return failed(
      `npm ${args[0] ?? ''} needs WebContainer. The embedded engine has npm install, ci, uninstall, ls, init, run, test, start and exec.`,
    )
  }
  const elsewhere = flags.find((flag) => /^(-w|--workspaces?|--prefix|-C)(=|$)/.test(flag))
  if (elsewhere) return failed(`npm ${elsewhere} needs WebContainer. Here, cd to the package's folder first.`)
  const name = SHORTHANDS.get(verb) ?? words.shift()
  return runScript(name, words, flags, launcher)
}

export async function npx(args: string[], launcher: Launcher): Promise<ExecResult> {
  const [spec, ...rest] = args.slice(args.findIndex((arg) => !/^(-y|--yes|--no|--no-install|--)$/.test(arg)))
  if (!spec || spec.startsWith('-'))
    return failed('Usage: npx COMMAND [ARGUMENTS]. Its options need WebContainer.')
  const name = spec.replace(/(?!^)@.*/, '')
  if (launcher.builtIn.includes(name)) return launcher.program([name, ...rest])
  const file = (await binsFrom(launcher.call.cwd, launcher.call)).get(name)
  if (file) return launcher.program(['node', file, ...rest])
  return failed(`npx: no installed package has the command ${name}. Install it first, with npm install.`, 127)
}

async function runScript(
  name: string | undefined,
  extra: string[],
  flags: string[],
  launcher: Launcher,
): Promise<ExecResult> {
  const { folder, manifest } = await nearestManifest(launcher.call)
  const scripts = new Map(Object.entries(manifest.scripts ?? {}))
  const list = Array.from(scripts, ([key, command]) => `  ${key}\n    ${command}\n`).join('')
  if (name === undefined) return printed(list)
  if (name === 'start' && !scripts.has(name) && (await launcher.call.fs.exists(`${folder}/server.js`))) {
    scripts.set(name, 'node server.js')
  }
  if (!scripts.has(name)) {
    if (flags.includes('--if-present')) return printed('')
    return failed(
      `npm error Missing script: "${name}". package.json has${list ? `:\n${list}` : ' none.'}`.trim(),
    )
  }

  for (const [bin, file] of await binsFrom(folder, launcher.call)) launcher.addBin(bin, file)
  const stages = flags.includes('--ignore-scripts') ? [name] : [`pre${name}`, name, `post${name}`]
  const total = printed('')
  for (const stage of stages.filter((it) => scripts.has(it))) {
    const command = [scripts.get(stage), ...(stage === name ? extra.map(quoteWord) : [])].join(' ')
    const variables = {
      INIT_CWD: launcher.call.cwd,
      npm_lifecycle_event: stage,
      npm_package_name: String(manifest.name ?? ''),
      npm_package_version: String(manifest.version ?? ''),
    }
    const banner = flags.some((flag) => SILENT.test(flag)) ? '' : `> ${command}\n`
    const result = await launcher.script(command, folder, variables, banner)
    total.stdout += result.stdout
    total.stderr += result.stderr
    total.exitCode = result.exitCode
    if (result.exitCode === 127 && !(await launcher.call.fs.exists(`${folder}/node_modules`))) {
      total.stderr += 'No packages are installed yet. Run npm install first.\n'
    }
    if (result.exitCode !== 0) break
  }
  return total
}

async function init({ fs, cwd }: Call): Promise<ExecResult> {
  const path = `${cwd}/package.json`
  if (await fs.exists(path)) return printed(`${path} exists already, and was left as it is.\n`)
  const name = basename(cwd).toLowerCase().replaceAll(' ', '-')
  await fs.writeFile(path, `${JSON.stringify({ name, version: '1.0.0', scripts: {} }, null, 2)}\n`)
  return printed(`Wrote ${path}\n`)
}

function* foldersUpFrom(folder: string): Generator<string> {
  for (let at = folder; at.length > 1; at = dirname(at)) yield at
}

async function nearestManifest({ fs, cwd }: Call): Promise<{ folder: string; manifest: Manifest }> {
  for (const folder of foldersUpFrom(cwd)) {
    const path = `${folder}/package.json`
    if (!(await fs.exists(path))) continue
    const text = decodeText(await fs.readFileBuffer(path))
    try {
      return { folder, manifest: (JSON.parse(text) as Manifest | null) ?? {} }
    } catch (error) {
      throw new Error(`package.json is not valid JSON: ${messageOf(error)}`)
    }
  }
  throw new Error('There is no package.json in this folder or above it. npm init makes one.')
}

/** The file behind each command in the node_modules/.bin folders at and above `start`. The nearest wins. */
async function binsFrom(start: string, { fs }: Call): Promise<Map<string, string>> {
  const bins = new Map<string, string>()
  for (const folder of foldersUpFrom(start)) {
    const binFolder = `${folder}/node_modules/.bin`
    for (const name of await fs.readdir(binFolder).catch(() => [])) {
      const file = await fs.realpath(`${binFolder}/${name}`).catch(() => undefined)
      if (file && !bins.has(name)) bins.set(name, file)
    }
  }
  return bins
}
