import { clipMiddle, messageOf } from '../../fs/text'
import type { ConsoleEntry, PageAction } from '../../protocol/preview'
import { untilAborted } from '../../protocol/rpc'
import { LivePage, type LivePageOptions } from './live-page'

const MAX_CONSOLE_LENGTH = 6000

export function describeConsole(entries: readonly ConsoleEntry[]): string {
  const lines = entries.map(
    ({ level, text, count }) => `[${level}] ${text}${count > 1 ? ` (×${count})` : ''}`,
  )
  return clipMiddle(lines.join('\n'), MAX_CONSOLE_LENGTH) || 'The console is empty.'
}

/** A page of the agent's own, for one turn. It has its own storage, and is laid out but not seen. */
export class AgentPreview {
  private readonly stage = document.createElement('div')
  private readonly site: LivePageOptions['site']
  private readonly live: LivePage
  private reported = new Set<ConsoleEntry>()
  private onStuck = () => {}

  constructor(options: Pick<LivePageOptions, 'site' | 'hosts' | 'folder'>) {
    this.site = options.site
    // Off screen, or with `display: none`, the browser would give it no animation frames.
    this.stage.style.cssText =
      'position:fixed;top:0;left:0;width:1024px;height:768px;opacity:0;pointer-events:none;z-index:-1'
    this.stage.inert = true
    document.body.append(this.stage)
    this.live = new LivePage({
      ...options,
      parent: this.stage,
      unattended: true,
      onChange: ({ status }) => status === 'stuck' && this.onStuck(),
    })
  }

  async readConsole(): Promise<string> {
    const text = describeConsole(await this.live.console())
    const isStale = await this.site.isStale()
    return isStale ? `Files have changed since this run. Call preview to run them.\n${text}` : text
  }

  private get entries(): readonly ConsoleEntry[] {
    return this.live.state.entries
  }

  /** Acts on the page as its files now are, and says what it then shows. */
  async drive(action: PageAction, address: string | undefined, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted()
    const stuck = new Promise<void>((resolve) => (this.onStuck = resolve))
    const text = await Promise.race([this.act(action, address), stuck, untilAborted(signal)])
    if (text !== undefined) return text
    this.live.stop()
    signal.throwIfAborted()
    throw new Error(
      'The page stopped answering, and was closed. Look for an endless loop or a very slow computation.',
    )
  }

  close(): void {
    this.live.stop()
    this.stage.remove()
  }

  private async act(action: PageAction, address: string | undefined): Promise<string> {
    const { live } = this
    if (address !== undefined) await live.go(address)
    else await (live.state.status === 'stopped' ? live.load() : live.refresh())
    if (action.action !== 'snapshot') {
      await (await this.settled()).act(action).catch(async (error: unknown) => {
        // What the page shows instead, or the error that emptied it, says what to do next.
        throw new Error(`${messageOf(error)}\n\n${await this.describe()}`)
      })
    }
    return this.describe()
  }

  private async describe(): Promise<string> {
    const snapshot = await (await this.settled()).snapshot()
    const news = this.entries.filter((entry) => !this.reported.has(entry))
    this.reported = new Set(this.entries)
    const logged = news.length > 0 ? `Console:\n${describeConsole(news)}` : 'Nothing new in the console.'
    return `Page ${this.live.state.address}\n${snapshot}\n\n${logged}`
  }

  private async settled() {
    const { live } = this
    for (;;) {
      const page = await live.page()
      if (live.state.status === 'empty') throw new Error('The project has no HTML file to preview.')
      if (!page || this.entries.some(({ level }) => level === 'build')) {
        throw new Error(`The page is not running:\n${describeConsole(this.entries)}`)
      }
      // It is cut short when the page goes on to another, which is then the one to wait for.
      await page.settle().catch(() => {})
      if (page === (await live.page())) return page
    }
  }
}
