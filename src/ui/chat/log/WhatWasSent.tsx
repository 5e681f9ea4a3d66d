import FileText from '@lucide/solid/icons/file-text'
import { Portal } from '@solidjs/web'
import { createSignal, Show } from 'solid-js'
import type { EntryOf } from '../../../chat/entry'
import type { Message, ModelRequest } from '../../../chat/message'
import { plural } from '../../../fs/text'
import { IconButton } from '../../kit/Button'
import { Dialog } from '../../kit/Dialog'
import { attempt } from '../../kit/toast'
import { useChat } from '../chat-context'
import { CopyButton } from '../CopyButton'
import { Fold, Paged } from '../Fold'
import { Output } from '../Verbatim'
import styles from './Log.module.css'

/** Opens the request that produced a reply. */
export function WhatWasSent(props: { reply: EntryOf<'assistant'>; message: EntryOf<'user'> | undefined }) {
  const { conversation } = useChat()
  const [request, setRequest] = createSignal<ModelRequest>()
  const open = async () => setRequest(await conversation.describeRequest(props.message!.mode, props.reply.id))
  return (
    <Show when={props.message}>
      <IconButton size="small" icon={FileText} label="What was sent" onClick={() => void attempt(open)} />
      <Show when={request()}>
        {(sent) => (
          <Portal>
            <Dialog title="What was sent" size="wide" onClose={() => setRequest()}>
              <div class={styles.spread}>
                <small>
                  {props.reply.model && `To ${props.reply.model.name}. `}
                  {props.reply.usage && `${plural(props.reply.usage.input, 'token')}. `}
                  Rebuilt from the log, with today’s settings.
                </small>
                <CopyButton label="Copy as JSON" text={JSON.stringify(sent(), undefined, 2)} />
              </div>
              <div>
                <Part name="Instructions" text={sent().system} />
                <Fold summary={plural(sent().tools.length, 'tool')}>
                  <Output text={JSON.stringify(sent().tools, undefined, 2)} />
                </Fold>
                <Paged each={sent().messages}>
                  {(message) => <Part name={message.role} text={textOf(message)} />}
                </Paged>
              </div>
            </Dialog>
          </Portal>
        )}
      </Show>
    </Show>
  )
}

function Part(props: { name: string; text: string }) {
  return (
    <Fold
      summary={
        <>
          <b class={styles.name}>{props.name}</b>
          <span class="truncate">{props.text.slice(0, 200)}</span>
        </>
      }
    >
      <Output text={props.text} />
    </Fold>
  )
}

function textOf(message: Message): string {
  const rest =
    message.role === 'assistant'
      ? message.calls.map(({ name, args }) => `${name} ${args}`)
      : (message.images ?? []).map(({ mediaType }) => `[${mediaType}]`)
  return [message.text, ...rest].filter(Boolean).join('\n')
}
