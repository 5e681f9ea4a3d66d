import Pencil from '@lucide/solid/icons/pencil'
import Plus from '@lucide/solid/icons/plus'
import RefreshCw from '@lucide/solid/icons/refresh-cw'
import Trash from '@lucide/solid/icons/trash'
import { createSignal, For, Match, Show, Switch } from 'solid-js'
import { messageOf, plural } from '../../fs/text'
import { mcpServersSetting, type McpServer, type McpServers, type McpSignIn } from '../../protocol/mcp'
import { useApp } from '../app-context'
import cards from '../chat/cards/cards.module.css'
import { Fold } from '../chat/Fold'
import { Button, IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Checkbox, Row, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProjectIfOpen, type OpenProject } from '../project-context'
import { ServerForm } from './ServerForm'

const HINT_CHARACTERS = 160

type Status =
  | { is: 'connecting' }
  | { is: 'connected' }
  | { is: 'failed'; why: string }
  | { is: 'signed-out'; signIn: McpSignIn }

export function McpSettings(props: {
  servers: McpServers
  signIn(server: string, signIn: McpSignIn, project: OpenProject | undefined): Promise<void>
}) {
  const { settings } = useApp()
  const project = useProjectIfOpen()
  const all = () => settings.get(mcpServersSetting)
  const [edited, setEdited] = createSignal<McpServer | 'new'>()
  const [statuses, setStatuses] = createSignal<Record<string, Status | undefined>>({})
  const setStatus = (id: string, status: Status) => setStatuses((known) => ({ ...known, [id]: status }))

  async function connect(id: string) {
    setStatus(id, { is: 'connecting' })
    const status = await props.servers.reconnect(id).then(
      (signIn): Status => (signIn ? { is: 'signed-out', signIn } : { is: 'connected' }),
      (error: unknown): Status => ({ is: 'failed', why: messageOf(error) }),
    )
    setStatus(id, status)
  }

  async function remove({ id, name }: McpServer) {
    const message = `${name} will be forgotten, along with its token or sign-in.`
    if (await confirm({ title: 'Remove this server?', message, action: 'Remove', danger: true }))
      await props.servers.remove(id)
  }

  const list = () => (
    <Stack>
      <p>
        An MCP server gives the agent more tools. Ask gets none of them; Plan, Prepare and Assess get those
        that only read. Any other tool asks before each call.
      </p>
      <For
        each={all()}
        keyed={false}
        fallback={<small>No server yet. Add one by its Streamable HTTP address.</small>}
      >
        {(server) => (
          <div class={cards.card} role="group" aria-label={server().name}>
            <div class={cards.heading}>
              <h4 class="truncate">{server().name}</h4>
              <IconButton
                icon={RefreshCw}
                label="Reconnect"
                disabled={statuses()[server().id]?.is === 'connecting'}
                onClick={() => void connect(server().id)}
              />
              <IconButton icon={Pencil} label="Edit server" onClick={() => setEdited(server())} />
              <IconButton
                icon={Trash}
                label="Remove server"
                onClick={() => void attempt(() => remove(server()))}
              />
            </div>
            <small class="truncate">{server().url}</small>
            <Connection
              status={statuses()[server().id]}
              onSignIn={(signIn) => void attempt(() => props.signIn(server().id, signIn, project))}
            />
            <Switches
              server={server()}
              update={(change) => void attempt(() => props.servers.update(server().id, change))}
            />
          </div>
        )}
      </For>
      <Row>
        <Button icon={Plus} onClick={() => setEdited('new')}>
          Add server
        </Button>
      </Row>
    </Stack>
  )

  return (
    <Show when={edited()} keyed fallback={list()}>
      {(server) => (
        <ServerForm
          server={server === 'new' ? undefined : server}
          onCancel={() => setEdited()}
          submit={async (draft, id) => {
            void connect(await props.servers.save(draft, id))
            setEdited()
          }}
        />
      )}
    </Show>
  )
}

function Connection(props: { status: Status | undefined; onSignIn(signIn: McpSignIn): void }) {
  return (
    <Switch>
      <Match when={props.status?.is === 'connecting'}>
        <Notice>Connecting…</Notice>
      </Match>
      <Match when={props.status?.is === 'connected'}>
        <Notice>Connected.</Notice>
      </Match>
      <Match when={props.status?.is === 'failed' && props.status.why}>
        {(why) => <Notice tone="danger">{why()}</Notice>}
      </Match>
      <Match when={props.status?.is === 'signed-out' && props.status.signIn}>
        {(signIn) => (
          <Notice
            tone="warning"
            action={
              <Button size="small" onClick={() => props.onSignIn(signIn())}>
                Sign in
              </Button>
            }
          >
            This server wants you to sign in at {new URL(signIn().url).host}.
          </Notice>
        )}
      </Match>
    </Switch>
  )
}

function Switches(props: { server: McpServer; update(change: Parameters<McpServers['update']>[1]): void }) {
  const isOn = (tool: string) => !props.server.switchedOff.includes(tool)
  const setOn = (tool: string, on: boolean) =>
    props.update({
      switchedOff: [...props.server.switchedOff.filter((it) => it !== tool), ...(on ? [] : [tool])],
    })
  const count = () => props.server.tools.filter(({ name }) => isOn(name)).length
  return (
    <>
      <Checkbox
        label="Offer its tools"
        checked={props.server.isOn}
        onChange={(on) => props.update({ isOn: on })}
      />
      <Checkbox
        label="Trusted"
        hint="Its read tools run unasked in Plan, Prepare and Assess."
        checked={props.server.trusted}
        onChange={(trusted) => props.update({ trusted })}
      />
      <Show when={props.server.tools.length > 0}>
        <Fold summary={`${count()} of ${plural(props.server.tools.length, 'tool')} on`}>
          <div class={cards.section}>
            <For each={props.server.tools} keyed={false}>
              {(tool) => (
                <Checkbox
                  label={tool().name}
                  hint={`${tool().reads ? 'Reads' : 'May write'} · ${tool().description.slice(0, HINT_CHARACTERS)}`}
                  checked={isOn(tool().name)}
                  onChange={(on) => setOn(tool().name, on)}
                />
              )}
            </For>
          </div>
        </Fold>
      </Show>
    </>
  )
}
