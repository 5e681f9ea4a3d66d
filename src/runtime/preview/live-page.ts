import * as z from 'zod/mini'
import { messageOf } from '../../fs/text'
import type { ConsoleEntry, PreviewState, SiteApi } from '../../protocol/preview'
import type { Remote } from '../../protocol/rpc'
import { openSandbox, type Sandbox } from '../sandbox/sandbox'
// oxlint-disable-next-line import/default -- The build gives it its default export.
import program from './guest/page.guest.ts?guest'
import { appendEntry, MAX_ENTRIES, MAX_ENTRY_LENGTH, MAX_STORED_LENGTH } from './page-link'
import type { GuestApi, HostApi, StoredItems } from './page-link'

export interface LivePageOptions {
  site: Remote<SiteApi>
  parent: HTMLElement
  /** Where `vite` was run, if it was. */
  folder: string | undefined
  /** Nobody watches it. */
  unattended: boolean
  hosts(): readonly string[]
  onChange(state: PreviewState): void
}

const STUCK_AFTER_MS = 6000
const MAX_JUMPS = { count: 10, withinMs: 3000 }

const sleep = (ms: number) => new Promise((done) => setTimeout(done, ms))

const entriesSchema = z.array(
  z.object({ level: z.enum(['log', 'warn', 'error', 'uncaught']), text: z.string(), count: z.int() }),
)
const storeSchema = z.tuple([
  z.enum(['localStorage', 'sessionStorage', 'cookies']),
  z
    .array(z.tuple([z.string(), z.string()]))
    .check(z.refine((items) => items.flat().join('').length <= MAX_STORED_LENGTH)),
])

/** One running preview. Each page load gets a new frame, which replaces the last once it has drawn. */
export class LivePage {
  state: PreviewState = { status: 'stopped', address: '/', entries: [] }
  private readonly options: LivePageOptions
  private readonly stored: StoredItems = { localStorage: [], sessionStorage: [], cookies: [] }
  private readonly earlier: string[] = []
  private readonly frames = new Set<Sandbox<GuestApi>>()
  private current: Sandbox<GuestApi> | undefined
  private folder: string | undefined
  private isStuck = false
  private loads = 0
  private loading: Promise<void> = Promise.resolve()
  private logging: Promise<void> = Promise.resolve()
  private lastRefresh: Promise<void> = Promise.resolve()
  private nextRefresh: Promise<void> | undefined
  private jumps: number[] = []

  constructor(options: LivePageOptions) {
    this.options = options
    this.folder = options.folder
  }

  /** The running page, once every load that has begun is over. */
  async page(): Promise<Remote<GuestApi> | undefined> {
    for (let seen; seen !== this.loading;) await (seen = this.loading)
    await this.logging
    return this.current?.api
  }

  /** Shows the front page of the site in `folder`, or of the likeliest one. */
  start(folder: string | undefined): Promise<void> {
    const isSame = folder === this.folder
    this.folder = folder
    return this.load(isSame ? this.state.address : '/')
  }

  /** Loads the page again, unless it was stopped. */
  async restart(): Promise<void> {
    if (this.state.status !== 'stopped') await this.load()
  }

  go(written: string): Promise<void> {
    this.earlier.push(this.state.address)
    return this.load(addressOf(written))
  }

  back(): void {
    if (this.current) this.current.api.back().catch(() => {})
    else this.leave()
  }

  load(address = this.state.address): Promise<void> {
    const load = ++this.loads
    const isLatest = () => load === this.loads
    this.update({ status: 'loading', address })
    return (this.loading = this.replaceFrame(address, isLatest).catch((error: unknown) => {
      if (isLatest()) this.fail([messageOf(error)])
    }))
  }

  /** Loads the page again if its files have changed. Saves that come during a load share the next one. */
  refresh(): Promise<void> {
    this.nextRefresh ??= this.lastRefresh.then(async () => {
      this.nextRefresh = undefined
      if (await this.options.site.isStale()) await Promise.race([this.restart(), sleep(STUCK_AFTER_MS)])
    })
    this.lastRefresh = this.nextRefresh.catch(() => {})
    return this.nextRefresh
  }

  /** The console, once the page has caught up with the last save, or has had its time to. */
  async console(): Promise<readonly ConsoleEntry[]> {
    const caughtUp = this.lastRefresh.then(async () => {
      await (await this.page())?.settle().catch(() => {})
      await this.logging
    })
    await Promise.race([caughtUp, sleep(STUCK_AFTER_MS)])
    return this.state.entries
  }

  usedSecrets(): Promise<boolean> {
    return this.options.site.usedSecrets()
  }

  stop(): void {
    this.loads++
    this.current = undefined
    this.closeFrames()
    this.update({ status: 'stopped' })
  }

  clearConsole(): void {
    this.update({ entries: [] })
  }

  private async replaceFrame(address: string, isLatest: () => boolean): Promise<void> {
    const { site, unattended } = this.options
    // Sandbox frames share a process, so one that is stuck would hold up the next.
    if (this.current && this.isStuck) this.closeFrames()
    const opening = this.openFrame()
    const discard = () =>
      opening.then(
        (frame) => this.closeFrame(frame),
        () => {},
      )
    const compiled = await site
      .compile(address, this.folder)
      .catch((error: unknown) => ({ kind: 'failed' as const, errors: [messageOf(error)] }))
    if (compiled.kind !== 'page') {
      void discard()
      if (!isLatest()) return
      if (compiled.kind === 'failed') return this.fail(compiled.errors)
      this.stop()
      return this.update({ status: 'empty', entries: [] })
    }

    const frame = await opening
    if (!isLatest()) return this.closeFrame(frame)
    this.current = frame
    this.update({ entries: compiled.warnings.map((text) => ({ level: 'warn', text, count: 1 })) })
    this.watch(frame)
    await frame.api.load(compiled.page, address, this.stored, unattended)
    if (this.current !== frame) return
    frame.element.style.opacity = ''
    this.closeFrames(frame)
    if (isLatest()) this.update({ status: 'running' })
  }

  private async openFrame(): Promise<Sandbox<GuestApi>> {
    const { site, parent, hosts } = this.options
    const ifCurrent =
      <Args extends unknown[]>(act: (...args: Args) => void) =>
      (...args: Args) =>
        this.current === frame ? act(...args) : undefined
    const offer: HostApi = {
      log: ifCurrent((entries) => this.log(entriesSchema.parse(entries).slice(-MAX_ENTRIES))),
      file: (address, as) => site.file(addressOf(String(address)), as),
      navigate: ifCurrent((address) => this.jump(String(address))),
      moved: ifCurrent((address) => this.update({ address: addressOf(String(address)) })),
      back: ifCurrent(() => this.leave()),
      store: ifCurrent((...given) => {
        const [name, items] = storeSchema.parse(given)
        this.stored[name] = items
      }),
    }
    const opening = openSandbox<GuestApi>({
      program,
      hosts: hosts(),
      offer,
      show: { parent, title: 'Preview page' },
    })
    // It lies over the page that it will replace, unseen until it has loaded.
    Object.assign((parent.lastElementChild as HTMLElement).style, {
      position: 'absolute',
      inset: '0',
      opacity: '0',
    })
    const frame = await opening
    this.frames.add(frame)
    // A script cannot be kept from setting `location`. The fence blocks the request, and tells where it was to.
    frame.element.contentDocument!.addEventListener(
      'securitypolicyviolation',
      ifCurrent(({ blockedURI }: SecurityPolicyViolationEvent) => {
        this.stop()
        if (URL.parse(blockedURI)?.origin === location.origin) return this.jump(blockedURI)
        this.log([
          {
            level: 'uncaught',
            text: `The page tried to leave for ${blockedURI}, and was stopped.`,
            count: 1,
          },
        ])
      }),
    )
    return frame
  }

  /** A load that the page asked for. */
  private jump(address: string): void {
    const now = performance.now()
    this.jumps = [...this.jumps.filter((at) => now - at < MAX_JUMPS.withinMs), now]
    if (this.jumps.length <= MAX_JUMPS.count) return void this.go(address)
    this.stop()
    this.log([{ level: 'uncaught', text: 'The page kept reloading itself, and was stopped.', count: 1 }])
  }

  private leave(): void {
    const address = this.earlier.pop()
    if (address) void this.load(address)
  }

  private watch(frame: Sandbox<GuestApi>): void {
    const mark = (isStuck: boolean) => {
      if (this.current !== frame || this.isStuck === isStuck) return
      this.isStuck = isStuck
      this.update({ status: isStuck ? 'stuck' : 'running' })
    }
    const timer = setTimeout(mark, STUCK_AFTER_MS, true)
    frame.api.ping().then(
      () => {
        clearTimeout(timer)
        mark(false)
        setTimeout(() => this.current === frame && this.watch(frame), 1000)
      },
      () => clearTimeout(timer),
    )
  }

  private log(added: ConsoleEntry[]): void {
    const { loads } = this
    const located = added.map(async (entry) => {
      const text = entry.text.slice(0, MAX_ENTRY_LENGTH)
      return {
        ...entry,
        text: text.includes('(page):') ? await this.options.site.locate(text).catch(() => text) : text,
      }
    })
    this.logging = this.logging.then(async () => {
      const ready = await Promise.all(located)
      if (loads !== this.loads) return
      const entries = [...this.state.entries]
      for (const entry of ready) appendEntry(entries, entry)
      this.update({ entries })
    })
  }

  /** The last page that worked stays on screen, under the errors. */
  private fail(errors: string[]): void {
    this.update({ status: 'running', entries: errors.map((text) => ({ level: 'build', text, count: 1 })) })
  }

  private closeFrames(kept?: Sandbox<GuestApi>): void {
    this.isStuck = false
    for (const frame of this.frames) {
      if (frame === kept) break
      this.closeFrame(frame)
    }
  }

  private closeFrame(frame: Sandbox<GuestApi>): void {
    this.frames.delete(frame)
    frame.close('The page was closed.')
  }

  private update(change: Partial<PreviewState>): void {
    this.state = { ...this.state, ...change }
    this.options.onChange(this.state)
  }
}

/** Whatever is written, only its path, query and fragment count. */
function addressOf(written: string): string {
  const url = URL.parse(written.trim().slice(0, 2000), location.origin)
  return url?.pathname.startsWith('/') ? url.pathname.replace(/^\/+/, '/') + url.search + url.hash : '/'
}
