import type { Terminal } from '@xterm/xterm'
import { messageOf } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import { PROJECT_ROOT, projectPathOf } from '../../protocol/engine'
import type { TerminalShell } from '../../protocol/shell'
import { complete, inColumns } from './complete'
import { edit, keysIn, lineOf, positionAfter, type Line } from './line'
import { PacedWriter } from './paced-writer'

const CTRL_C = '\x03'
const CLEAR_SCREEN = '\x1b[2J\x1b[3J\x1b[H'
const MOST_CHOICES = 100

/** Undoes what a program may have left on, and asks for pastes to be marked. */
const RESET_MODES = '\x1b[0m\x1b[?25h\x1b[?1l\x1b[?2004h'

export interface PromptOptions {
  open(onOutput: (text: string) => void): TerminalShell
  tree(): Tree
  history(): readonly string[]
  remember(command: string): void
  /** Told of each command as it starts, and of `undefined` when it ends. */
  onRunning(command: string | undefined): void
  onExit(): void
}

/** Reads commands from a terminal, and runs them one at a time. */
export class Prompt {
  private line = lineOf('')
  /** How many rows the cursor is below the start of the prompt. */
  private cursorRow = 0
  /** How far back in the history the line is, and what was being typed before that. */
  private recall = { steps: 0, draft: '' }
  private failed = false
  private commands: readonly string[] = []
  private running: AbortController | undefined
  private typedAhead: string[] = []
  private programKeys: ((keys: string) => void) | undefined
  private readonly terminal: Terminal
  private readonly options: PromptOptions
  private readonly screen: PacedWriter
  private readonly shell: TerminalShell

  constructor(terminal: Terminal, options: PromptOptions) {
    this.terminal = terminal
    this.options = options
    this.screen = new PacedWriter((piece, done) => terminal.write(piece, done))
    this.shell = options.open((text) => this.show(text))
    void this.shell.commandNames().then((names) => (this.commands = names))
    terminal.onData((data) => keysIn(data).forEach((key) => this.press(key)))
    terminal.onResize(({ cols }) => {
      this.cursorRow = positionAfter(`${this.label()}${this.line.before} `, cols).row
      if (!this.running) this.draw(this.line)
    })
    this.start()
  }

  interrupt(): void {
    this.press(CTRL_C)
  }

  /** With nothing to complete and nothing running, Tab moves the focus on, as it does elsewhere. */
  wantsTab(): boolean {
    return this.running !== undefined || this.line.before !== ''
  }

  close(): void {
    this.running?.abort()
    this.shell.close()
  }

  private press(key: string): void {
    if (this.running) return this.pressWhileRunning(key, this.running)
    const text = this.line.before + this.line.after
    switch (key) {
      case '\r':
      case '\n':
        if (text.endsWith('\\')) return this.draw(lineOf(`${text}\n`))
        return void this.run(text)
      case CTRL_C:
        this.leave('^C')
        return this.start()
      case '\t':
        return this.complete()
      case '\f':
        this.screen.write(CLEAR_SCREEN)
        return this.draw(this.line)
      case '\x1b[A':
        return this.browse(1, text)
      case '\x1b[B':
        return this.browse(-1, text)
      default:
        return this.draw(edit(this.line, key))
    }
  }

  private pressWhileRunning(key: string, running: AbortController): void {
    if (key !== CTRL_C) return this.programKeys ? this.programKeys(key) : void this.typedAhead.push(key)
    this.typedAhead = []
    this.screen.skipToEnd()
    this.screen.write('^C')
    running.abort()
  }

  private async run(command: string): Promise<void> {
    this.leave('')
    if (command.trim() === 'exit') return this.options.onExit()
    if (command.trim() !== '') {
      this.options.remember(command)
      this.options.onRunning(command)
      this.running = new AbortController()
      const onKeys = (listener: (keys: string) => void) => {
        this.programKeys = listener
        return () => (this.programKeys = undefined)
      }
      const { cols: columns, rows } = this.terminal
      try {
        this.failed = (await this.shell.run(command, { columns, rows, onKeys }, this.running.signal)) !== 0
      } catch (error) {
        this.show(`${messageOf(error)}\n`)
      }
      this.running = this.programKeys = undefined
      this.options.onRunning(undefined)
    }
    this.start()
    for (const key of this.typedAhead.splice(0)) this.press(key)
  }

  /** What a background job prints goes above the line being typed. */
  private show(text: string): void {
    if (this.running) return this.screen.write(text)
    this.screen.write(this.erase() + text + this.freshRow())
    this.draw(this.line)
  }

  private browse(by: number, text: string): void {
    const history = this.options.history()
    const steps = this.recall.steps + by
    if (steps < 0 || steps > history.length) return
    this.recall = { steps, draft: this.recall.steps === 0 ? text : this.recall.draft }
    this.draw(lineOf(steps === 0 ? this.recall.draft : history.at(-steps)!))
  }

  private complete(): void {
    const { line, commands } = this
    const { insert, choices } = complete(line.before, {
      tree: this.options.tree(),
      cwd: this.shell.cwd(),
      commands,
    })
    if (insert === '' && choices.length > 1) {
      this.leave('')
      const shown = choices.length > MOST_CHOICES ? [...choices.slice(0, MOST_CHOICES), '…'] : choices
      this.screen.write(inColumns(shown, this.terminal.cols))
    }
    this.draw({ ...line, before: line.before + insert })
  }

  private start(): void {
    this.recall = { steps: 0, draft: '' }
    this.screen.write(RESET_MODES + this.freshRow())
    this.draw(lineOf(''))
  }

  /** A row of spaces wraps only if the cursor was not at the start of one. */
  private freshRow(): string {
    return `${' '.repeat(this.terminal.cols)}\r`
  }

  /** Moves below the line, which stays on the screen. */
  private leave(mark: string): void {
    this.draw(lineOf(this.line.before + this.line.after))
    this.screen.write(`${mark}\n`)
    this.cursorRow = 0
  }

  private erase(): string {
    const up = this.cursorRow > 0 ? `\x1b[${this.cursorRow}A` : ''
    this.cursorRow = 0
    return `${up}\r\x1b[J`
  }

  private label(): string {
    const cwd = this.shell.cwd()
    return `${projectPathOf(cwd) === undefined ? cwd : cwd.replace(PROJECT_ROOT, '~')} $ `
  }

  private draw(line: Line): void {
    this.line = line
    const label = this.label()
    const [before, after] = [line.before, line.after].map((text) => text.replaceAll('\t', '  '))
    // The space after the text makes a full row wrap, so that the cursor always has a cell.
    const cursor = positionAfter(`${label}${before} `, this.terminal.cols)
    const end = positionAfter(`${label}${before}${after} `, this.terminal.cols)
    const up = end.row > cursor.row ? `\x1b[${end.row - cursor.row}A` : ''
    const painted = `\x1b[34m${label.slice(0, -2)}\x1b[${this.failed ? 31 : 32}m$\x1b[0m `
    this.screen.write(`${this.erase()}${painted}${before}${after} ${up}\x1b[${cursor.column}G`)
    this.cursorRow = cursor.row
  }
}
