import { dynamic } from '@solidjs/web'
import { For, Show } from 'solid-js'
import type { EntryOf, Image } from '../../../chat/entry'
import { choiceSummary, describeMarker } from '../../../chat/view'
import { imageUrl } from '../composer/images'
import { CopyButton } from '../CopyButton'
import { Fold } from '../Fold'
import { Markdown } from '../markdown/Markdown'
import { MODE_ICONS, modeColour, ModeLabel } from '../ModeLabel'
import { Slot } from '../Slot'
import { Output } from '../Verbatim'
import styles from './Log.module.css'
import { WhatWasSent } from './WhatWasSent'

const LONG_MESSAGE = 2000

export function Message(props: { message: EntryOf<'user'> }) {
  return (
    <div class={styles.message} style={modeColour(props.message.mode)}>
      <div class={styles.byline}>
        <ModeLabel choice={props.message.mode} routed={props.message.routed} />
        <Show when={props.message.quick}>quick answer</Show>
        <div class={styles.actions}>
          <Slot of={(feature) => feature.messageActions} with={{ message: props.message }} />
        </div>
      </div>
      <Show when={props.message.builds} fallback={<TypedText text={props.message.text} />}>
        {(builds) => (
          <Fold summary={`Build the plan “${builds().plan.title}”`}>
            <Markdown text={props.message.text} />
          </Fold>
        )}
      </Show>
      <Images images={props.message.images} />
      <Show when={props.message.context?.length}>
        <ul class={styles.chips} aria-label="Attached">
          <For each={props.message.context}>
            {({ label }) => (
              <li class="truncate" title={label}>
                {label}
              </li>
            )}
          </For>
        </ul>
      </Show>
    </div>
  )
}

function TypedText(props: { text: string }) {
  return (
    <Show when={props.text.length > LONG_MESSAGE} fallback={<p class={styles.typed}>{props.text}</p>}>
      <p class={styles.typed}>{props.text.slice(0, LONG_MESSAGE / 4)}…</p>
      <Fold summary="The whole text">
        <Output text={props.text} />
      </Fold>
    </Show>
  )
}

export function Images(props: { images: Image[] | undefined }) {
  return (
    <For each={props.images}>
      {(image, index) => <img class={styles.image} src={imageUrl(image)} alt={`Image ${index() + 1}`} />}
    </For>
  )
}

export function Reply(props: { reply: EntryOf<'assistant'>; message: EntryOf<'user'> | undefined }) {
  return (
    <div class={styles.reply}>
      <Reasoning text={props.reply.reasoning} />
      <Markdown text={props.reply.text} suggests={props.message?.mode === 'ask'} />
      <Show when={props.reply.finish === 'length'}>
        <small>The model ran out of output here.</small>
      </Show>
      <div class={[styles.actions, styles.floating]}>
        <CopyButton label="Copy reply" text={props.reply.text} />
        <WhatWasSent reply={props.reply} message={props.message} />
      </div>
    </div>
  )
}

export function Reasoning(props: { text: string | undefined }) {
  return (
    <Show when={props.text}>
      <Fold summary="Reasoning">
        <p class={styles.reasoning}>{props.text}</p>
      </Fold>
    </Show>
  )
}

export function Marker(props: { entry: EntryOf<'mode' | 'notice' | 'compaction'> }) {
  const choice = () => (props.entry.type === 'mode' ? props.entry.to : undefined)
  const summary = () => (props.entry.type === 'compaction' ? props.entry.summary : undefined)
  const Icon = dynamic(() => choice() && MODE_ICONS[choice()!])
  return (
    <>
      <div class={styles.marker} style={modeColour(choice() ?? 'auto')} data-switch={choice() !== undefined}>
        <Icon />
        <span>{describeMarker(props.entry)}</span>
        <Show when={choice()}>{(to) => <small>{choiceSummary(to())}</small>}</Show>
      </div>
      <Show when={summary()}>
        {(text) => (
          <Fold summary="What the model keeps">
            <Markdown text={text()} />
          </Fold>
        )}
      </Show>
    </>
  )
}
