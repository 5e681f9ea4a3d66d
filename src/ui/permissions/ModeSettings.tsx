import { createMemo, createSignal, For, Loading, untrack } from 'solid-js'
import type { ModeOverride } from '../../modes/permissions'
import { MODE_NAMES, MODES, widestMode, type ModeName } from '../../modes/table'
import { modelsSetting } from '../../protocol/model-settings'
import { modeOverridesSetting } from '../../protocol/settings'
import { useApp } from '../app-context'
import { Field, Stack } from '../kit/Field'
import { NumberField } from '../kit/NumberField'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import styles from './permissions.module.css'

type ToolSwitch = NonNullable<ModeOverride['tools']>[string]

export function ModeSettings() {
  const { settings, chats } = useProject()
  const [mode, setMode] = createSignal(widestMode(untrack(useApp().mode.choice)))
  // Asked for once, and not at each change of a setting.
  const catalogue = createMemo(() => untrack(chats.catalogue))
  const override = () => settings.get(modeOverridesSetting)[mode()] ?? {}

  const change = (part: ModeOverride) =>
    void attempt(() =>
      settings.set(modeOverridesSetting, {
        ...settings.get(modeOverridesSetting),
        [mode()]: { ...override(), ...part },
      }),
    )
  const count = (value: number | undefined) => value && Math.max(0, Math.round(value))

  /** The catalogue leaves out what is denied, which must stay here to be switched back on. */
  const toolNames = () => [
    ...new Set([...catalogue()[mode()].map(({ name }) => name), ...Object.keys(override().tools ?? {})]),
  ]

  function switchTool(name: string, value: ToolSwitch | '') {
    const { [name]: _, ...others } = override().tools ?? {}
    change({ tools: value ? { ...others, [name]: value } : others })
  }

  return (
    <Stack>
      <Field
        label="Settings for"
        hint={`${MODES[mode()].summary} These apply to this project, and never widen the mode.`}
      >
        <select value={mode()} onChange={({ currentTarget }) => setMode(currentTarget.value as ModeName)}>
          <For each={MODE_NAMES}>{(name) => <option value={name}>{MODES[name].label}</option>}</For>
        </select>
      </Field>
      <Field label="Persona" hint="Added to the mode's own instructions.">
        <textarea
          rows={3}
          value={override().persona ?? ''}
          onInput={({ currentTarget }) => change({ persona: currentTarget.value })}
        />
      </Field>
      <Field label="Model for this mode">
        <select
          value={override().model ?? ''}
          onChange={({ currentTarget }) => change({ model: currentTarget.value || undefined })}
        >
          <option value="">The one chosen in the chat</option>
          <For each={settings.get(modelsSetting)}>{({ id, name }) => <option value={id}>{name}</option>}</For>
        </select>
      </Field>
      <div class={styles.numbers}>
        <NumberField
          label="Temperature"
          placeholder="The model's own"
          min={0}
          value={override().temperature}
          onInput={(temperature) => change({ temperature })}
        />
        <NumberField
          label="Longest reply, in tokens"
          placeholder="The model's own"
          min={1}
          value={override().maxOutputTokens}
          onInput={(value) => change({ maxOutputTokens: count(value) || undefined })}
        />
        <NumberField
          label="Accept edits under this many lines"
          placeholder="Off"
          min={0}
          value={override().acceptEditsUnderLines}
          onInput={(value) => change({ acceptEditsUnderLines: count(value) })}
        />
        <NumberField
          label="Most files that a turn may delete"
          placeholder="No limit"
          min={0}
          value={override().denyDeletionsOver}
          onInput={(value) => change({ denyDeletionsOver: count(value) })}
        />
      </div>
      <h4 class={styles.heading}>Tools</h4>
      <ul class={styles.list}>
        <Loading>
          <For each={toolNames()}>
            {(name) => (
              <li>
                <code>{name}</code>
                <select
                  aria-label={name}
                  value={override().tools?.[name] ?? ''}
                  onChange={({ currentTarget }) => switchTool(name, currentTarget.value as ToolSwitch | '')}
                >
                  <option value="">As the mode says</option>
                  <option value="allow">Allow</option>
                  <option value="ask">Ask</option>
                  <option value="deny">Deny</option>
                </select>
              </li>
            )}
          </For>
        </Loading>
      </ul>
    </Stack>
  )
}
