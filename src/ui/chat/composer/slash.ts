import { choiceLabel } from '../../../chat/view'
import { MODE_NAMES, type ModeChoice } from '../../../modes/table'
import type { OpenProject } from '../../project-context'
import type { ModeStore } from '../../stores/mode'

export interface SlashCommand {
  name: string
  title: string
  /** If so, what follows the command is sent as a message once it has run. */
  leadsMessage?: boolean
  needsArgument?: boolean
  run(argument: string): unknown
}

const CHOICES = new Map<string, ModeChoice>([
  ...MODE_NAMES.map((name) => [name, name] as const),
  ['auto', 'auto'],
  ['act', 'build'],
  ['execute', 'build'],
])

export const CHOICE_NAMES = [...CHOICES.keys()]

export function slashCommands(mode: ModeStore, project: OpenProject): SlashCommand[] {
  const { chats, desk } = project
  const added = project.contributions().flatMap((feature) => feature.commands ?? [])
  const chooseByName = (name: string) => {
    const choice = CHOICES.get(name.toLowerCase())
    if (!choice) throw new Error(`Name a mode after /mode: auto, ${MODE_NAMES.join(', ')}.`)
    mode.choose(choice)
  }
  const setYolo = (argument: string) => {
    if (!/^(on|off|)$/i.test(argument)) throw new Error('Type /yolo, /yolo on or /yolo off.')
    mode.setYolo(argument.toLowerCase() !== 'off')
  }
  const compact = () => {
    if (chats.current().turn()) throw new Error('Wait for the turn to end, or stop it, before /compact.')
    return chats.current().compact()
  }
  const startChat = (text: string) => {
    chats.create({ thread: chats.current().info().thread })
    if (text) desk.draftMessage(text)
  }
  return [
    ...Array.from(CHOICES, ([name, choice]) => ({
      name,
      title: `Switch to ${choiceLabel(choice)}`,
      leadsMessage: true,
      run: () => mode.choose(choice),
    })),
    { name: 'mode', needsArgument: true, title: 'Switch to a mode by name', run: chooseByName },
    { name: 'normal', title: 'Leave a read-only mode', leadsMessage: true, run: () => mode.backToNormal() },
    { name: 'yolo', title: 'Skip approvals until the page reloads', run: setYolo },
    { name: 'compact', title: 'Shorten this chat for the model', run: compact },
    { name: 'new', title: 'Start another chat', run: startChat },
    ...added.flatMap(({ slash, title, run }) => (slash ? [{ name: slash, title, run }] : [])),
  ]
}

/** A path such as `/api/users` is no command. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const name = /^\/([a-z][\w-]*)(?=\s|$)/i.exec(text)?.[1]
  return name ? { name: name.toLowerCase(), argument: text.slice(name.length + 1).trim() } : undefined
}
