import AppWindow from '@lucide/solid/icons/app-window'
import ArrowLeft from '@lucide/solid/icons/arrow-left'
import Play from '@lucide/solid/icons/play'
import RotateCw from '@lucide/solid/icons/rotate-cw'
import CircleStop from '@lucide/solid/icons/circle-stop'
import { createMemo, createSignal, Match, onSettled, Show, Switch } from 'solid-js'
import { isFailure } from '../../protocol/preview'
import { Button, IconButton } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { Notice } from '../kit/Notice'
import { Pending, Spinner } from '../kit/Spinner'
import { Console, Problem } from './Console'
import type { PreviewControls } from './controls'
import styles from './Preview.module.css'

export default function PreviewPanel(props: { preview: PreviewControls }) {
  return (
    <div class={styles.panel}>
      <Show when={props.preview.serverUrl()} fallback={<Embedded preview={props.preview} />}>
        {(url) => <Server url={url()} />}
      </Show>
    </div>
  )
}

function Server(props: { url: string }) {
  let frame!: HTMLIFrameElement
  return (
    <>
      <div class={styles.bar}>
        <IconButton
          size="small"
          icon={RotateCw}
          label="Reload the page"
          onClick={() => (frame.src = props.url)}
        />
        <input aria-label="Address" readonly value={props.url} />
        <span>WebContainer</span>
      </div>
      <div class={styles.stage}>
        <iframe
          ref={frame}
          class={styles.server}
          title="Dev server"
          src={props.url}
          allow="cross-origin-isolated"
          sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads"
        />
      </div>
    </>
  )
}

function Embedded(props: { preview: PreviewControls }) {
  let frames!: HTMLDivElement
  const [showsConsole, setShowsConsole] = createSignal(false)
  const state = () => props.preview.state()
  const failures = () => state().entries.filter(isFailure)
  const problem = () => failures().find(({ level }) => level !== 'error') ?? failures()[0]
  // A memo, so that a line in the console does not overwrite an address that is being typed.
  const address = createMemo(() => state().address)
  onSettled(() => props.preview.show(frames))

  return (
    <>
      <div class={styles.bar}>
        <IconButton size="small" icon={ArrowLeft} label="Go back" onClick={() => props.preview.back()} />
        <IconButton
          size="small"
          icon={RotateCw}
          label="Reload the page"
          onClick={() => props.preview.reload()}
        />
        <input
          aria-label="Address"
          spellcheck="false"
          autocapitalize="off"
          value={address()}
          onKeyDown={(event) => event.key === 'Enter' && props.preview.go(event.currentTarget.value)}
        />
        <span class={styles.busy}>
          <Show when={state().status === 'loading'}>
            <Spinner label="Loading the page" />
          </Show>
        </span>
        <Button
          size="small"
          variant="ghost"
          aria-expanded={showsConsole() ? 'true' : 'false'}
          onClick={() => setShowsConsole(!showsConsole())}
        >
          Console
          <Show when={state().entries.length > 0}>
            <span class={styles.count} data-failed={failures().length > 0}>
              {failures().length || state().entries.length}
            </span>
          </Show>
        </Button>
        <IconButton
          size="small"
          icon={CircleStop}
          label="End the page"
          disabled={state().status === 'stopped' || state().status === 'empty'}
          onClick={() => props.preview.stop()}
        />
      </div>
      <Show when={state().status === 'stuck'}>
        <Notice
          banner
          tone="warning"
          action={
            <Button size="small" onClick={() => props.preview.stop()}>
              End it
            </Button>
          }
        >
          The page is not answering. It may be in an endless loop.
        </Notice>
      </Show>
      <Show when={problem()}>{(entry) => <Problem entry={entry()} address={address()} />}</Show>
      <div class={styles.stage}>
        <Switch>
          <Match when={state().status === 'loading'}>
            <Pending label="Building the page…" />
          </Match>
          <Match when={state().status === 'empty'}>
            <Empty icon={AppWindow} title="No page to show">
              Add an index.html, and it appears here. To run tests or scripts, use the terminal.
            </Empty>
          </Match>
          <Match when={state().status === 'stopped'}>
            <Empty
              icon={AppWindow}
              title="The page is not running"
              action={
                <Button icon={Play} onClick={() => props.preview.reload()}>
                  Run the page
                </Button>
              }
            >
              It stays off, also when files change, until you run it.
            </Empty>
          </Match>
        </Switch>
        <div ref={frames} class={styles.frames} />
      </div>
      <Show when={showsConsole()}>
        <Console entries={state().entries} onClear={() => props.preview.clearConsole()} />
      </Show>
    </>
  )
}
