import ArrowUp from '@lucide/solid/icons/arrow-up'
import ImagePlus from '@lucide/solid/icons/image-plus'
import Square from '@lucide/solid/icons/square'
import X from '@lucide/solid/icons/x'
import { createEffect, createMemo, createSignal, For, onFlush, onSettled, Show } from 'solid-js'
import { messageOf } from '../../../fs/text'
import type { ModeChoice } from '../../../modes/table'
import { useApp } from '../../app-context'
import { IconButton } from '../../kit/Button'
import { Notice } from '../../kit/Notice'
import { useProject } from '../../project-context'
import { useChat } from '../chat-context'
import { modeColour } from '../ModeLabel'
import { Slot } from '../Slot'
import styles from './Composer.module.css'
import { EMPTY_DRAFT, joinDrafts, type Draft } from './draft'
import { imageUrl, MAX_IMAGES, readImage } from './images'
import { MessageBox } from './MessageBox'
import { parseSlash, slashCommands } from './slash'

const PLACEHOLDERS: Record<ModeChoice, string> = {
  auto: 'Ask, plan or build. / for commands, @ for files',
  ask: 'Ask about the code. Nothing will change',
  plan: 'Describe what to plan. Nothing will change',
  prepare: 'Say what to set up',
  build: 'Say what to change',
  agent: 'Give it a job to finish on its own',
  assess: 'Say what to test or review. Your files will stay',
}

/** A request outlives the composer that took it, and the next one must not take it again. */
const takenRequests = new WeakSet<object>()

export function Composer(props: { takesFocus: boolean }) {
  const { mode } = useApp()
  const project = useProject()
  const chat = useChat()
  const [draft, setDraft] = chat.draft
  const [failure, setFailure] = createSignal<string>()
  const commands = createMemo(() => slashCommands(mode, project))
  const question = () => {
    const prompt = chat.conversation.turn()?.prompts()[0]
    return prompt?.kind === 'question' ? prompt : undefined
  }
  const canSubmit = () => {
    const { text, images } = draft()
    if (parseSlash(text) || (question() && text.trim())) return true
    return chat.canSend() && (text.trim() !== '' || images.length > 0)
  }
  const placeholder = () => {
    if (!project.writable()) return 'Another tab has this project open. Take over to write here'
    return question() ? 'Answer the question above' : PLACEHOLDERS[mode.choice()]
  }
  let box!: HTMLTextAreaElement
  let picker!: HTMLInputElement

  // On a phone the focus would raise the keyboard over the chat that was just opened.
  const takeFocus = () => matchMedia('(pointer: fine)').matches && box.focus()
  onSettled(() => {
    if (props.takesFocus) takeFocus()
  })
  // Allow and Build this plan take the focus with them when they go, and the next key would reach nothing.
  const isFocusLost = () => document.activeElement === document.body && getSelection()?.type !== 'Range'
  createEffect(
    createMemo(chat.canSend),
    (isOver) => {
      if (isOver && isFocusLost()) takeFocus()
    },
    { defer: true },
  )
  createEffect(project.desk.draftRequest, (request) => {
    if (!request || takenRequests.has(request)) return
    takenRequests.add(request)
    setDraft((held) => joinDrafts(held, { text: request.text, images: [] }))
    onFlush(() => box.focus())
  })

  /** Whatever fails goes back in the box. */
  async function submit() {
    if (!canSubmit()) return
    const sent = draft()
    setFailure()
    setDraft(EMPTY_DRAFT)
    try {
      await deliver(sent)
    } catch (error) {
      setDraft((typedSince) => joinDrafts(sent, typedSince))
      setFailure(messageOf(error))
    }
  }

  async function deliver({ text, images }: Draft) {
    const slash = parseSlash(text)
    if (!slash) return say({ text: text.trim(), images })
    const command = commands().find(({ name }) => name === slash.name)
    if (!command)
      throw new Error(`There is no /${slash.name} command. To send it as text, put a space before it.`)
    await command.run(slash.argument)
    const rest = { text: command.leadsMessage ? slash.argument : '', images }
    if (rest.text && chat.canSend()) return say(rest)
    setDraft((typedSince) => joinDrafts(rest, typedSince))
  }

  async function say({ text, images }: Draft) {
    const asked = question()
    if (!asked) return chat.send({ text, ...chat.modeFor(text), ...(images.length > 0 && { images }) })
    asked.answer(text)
    setDraft({ text: '', images })
  }

  async function attach(files: File[]) {
    setFailure()
    for (const file of files) {
      try {
        const image = await readImage(file)
        if (draft().images.length >= MAX_IMAGES)
          return void setFailure(`A message holds at most ${MAX_IMAGES} images.`)
        setDraft((held) => joinDrafts(held, { text: '', images: [image] }))
      } catch (error) {
        setFailure(messageOf(error))
      }
    }
  }

  function takeFiles(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.files.length) return
    // A spreadsheet's cells come as text and as a picture of that text.
    if (event.type === 'paste' && transfer.types.includes('text/html') && transfer.getData('text/plain'))
      return
    event.preventDefault()
    event.stopPropagation()
    void attach([...transfer.files])
  }

  return (
    <div class={styles.composer} style={modeColour(chat.guess() ?? mode.choice())}>
      <Show when={failure()}>
        <Notice
          tone="danger"
          action={<IconButton icon={X} size="small" label="Dismiss" onClick={() => setFailure()} />}
        >
          {failure()}
        </Notice>
      </Show>
      <div
        class={styles.frame}
        onPaste={(event) => takeFiles(event, event.clipboardData)}
        onDragOver={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
        onDrop={(event) => takeFiles(event, event.dataTransfer)}
      >
        <Show when={draft().images.length > 0}>
          <div class={styles.images}>
            <For each={draft().images}>
              {(image, index) => (
                <div>
                  <img src={imageUrl(image)} alt={`Attached image ${index() + 1}`} />
                  <IconButton
                    icon={X}
                    size="small"
                    label={`Remove image ${index() + 1}`}
                    onClick={() =>
                      setDraft((held) => ({ ...held, images: held.images.toSpliced(index(), 1) }))
                    }
                  />
                </div>
              )}
            </For>
          </div>
        </Show>
        <MessageBox
          ref={(element) => (box = element)}
          text={draft().text}
          placeholder={placeholder()}
          commands={commands()}
          onInput={(text) => setDraft((held) => ({ ...held, text }))}
          onSubmit={() => void submit()}
        />
        <div class={styles.bar}>
          <div class={styles.extras}>
            <IconButton icon={ImagePlus} size="small" label="Attach images" onClick={() => picker.click()} />
            <input
              ref={picker}
              type="file"
              accept="image/*"
              multiple
              hidden
              onChange={() => {
                void attach([...picker.files!])
                picker.value = ''
              }}
            />
            <Show when={mode.choice() === 'ask'}>
              <label class={styles.quick} title="One model call, with retrieved code and no tools">
                <input
                  type="checkbox"
                  role="switch"
                  checked={mode.quick()}
                  onChange={(event) => mode.setQuick(event.currentTarget.checked)}
                />
                Quick answer
              </label>
            </Show>
            <Slot of={(feature) => feature.composer} with={{}} />
          </div>
          <Show when={chat.conversation.turn()}>
            <IconButton
              class={styles.stop}
              icon={Square}
              variant="secondary"
              label="Stop"
              onClick={() => {
                chat.conversation.stop()
                box.focus()
              }}
            />
          </Show>
          <IconButton
            class={styles.send}
            icon={ArrowUp}
            variant="primary"
            label="Send"
            disabled={!canSubmit()}
            onClick={() => {
              box.focus()
              void submit()
            }}
          />
        </div>
      </div>
    </div>
  )
}
