import { createSignal, createUniqueId, For, onSettled, Show } from 'solid-js'
import type { ModelConfig } from '../../protocol/model'
import type { Diagnosis, ModelServices } from '../../protocol/model-services'
import {
  apiKeysSetting,
  chosenModelSetting,
  modelsSetting,
  originOf,
  storeModels,
} from '../../protocol/model-settings'
import { presetOf, PRESETS } from '../../protocol/presets'
import { storeSecretsSetting } from '../../protocol/settings'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Checkbox, Field, Row, Stack } from '../kit/Field'
import { attempt } from '../kit/toast'
import { createConnectionTest, TestResult } from './ConnectionTest'
import { draftErrors, modelOf, newDraft, serverErrors, type Draft, type DraftErrors } from './draft'
import { ModelLimits } from './ModelLimits'
import styles from './models.module.css'
import { createSuggestions } from './suggestions'

const VERBATIM = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' } as const

export function ModelForm(props: { initial: Draft; services: ModelServices; takesFocus: boolean }) {
  const app = useApp()
  const { settings } = app
  // The form is made anew for each model.
  const { initial, services } = props
  const listId = createUniqueId()
  const [draft, setDraft] = createSignal(initial)
  const change = (part: Partial<Draft>) => setDraft((held) => ({ ...held, ...part }))
  const [isChecked, setChecked] = createSignal(false)
  /** By origin. One typed before there was a URL is under '', and goes with the URL that follows. */
  const [typedKeys, setTypedKeys] = createSignal<Record<string, string | undefined>>({})
  const typeKey = (key: string) => setTypedKeys((keys) => ({ ...keys, '': undefined, [origin()]: key }))

  const preset = () => presetOf(draft().provider)
  const origin = () => originOf(draft().baseUrl)
  const typedKey = () =>
    typedKeys()[origin()] ?? typedKeys()[''] ?? settings.get(apiKeysSetting)[origin()] ?? ''
  const apiKey = () => typedKey().trim()
  const config = (): ModelConfig => ({ ...modelOf(draft()), apiKey: apiKey() })
  const errors = (): DraftErrors => (isChecked() ? draftErrors(draft(), apiKey()) : {})

  const suggestions = createSuggestions(services, config)
  const test = createConnectionTest(services, config, learn)

  let form!: HTMLFormElement
  // A form that replaces another was asked for from the list below it, and may be out of sight.
  onSettled(() => {
    if (props.takesFocus) form.querySelector('select')?.focus()
  })

  let describesName = initial.name !== ''

  function learn({ contextWindow, callsTools }: Diagnosis): void {
    describesName = true
    if (contextWindow) change({ contextWindow })
    if (callsTools !== undefined) change({ callsTools })
  }

  function bindLooseKey(): void {
    const loose = typedKeys()['']
    if (origin() && loose !== undefined) typeKey(loose)
  }

  function chooseProvider(provider: string): void {
    if (provider === draft().provider) return
    setTypedKeys((keys) => ({ ...keys, '': undefined }))
    setChecked(false)
    describesName = provider === initial.provider && initial.name !== ''
    // Another provider makes another entry, so that the one in the list stays.
    setDraft(provider === initial.provider ? initial : newDraft(provider))
  }

  /** What was stored or found for one model says nothing about another. What the user has typed since stays. */
  function rename(name: string): void {
    const isBack = name !== '' && name === initial.name && draft().id === initial.id
    if (isBack || describesName) {
      const { contextWindow, callsTools, price } = isBack ? initial : newDraft(draft().provider)
      change({ contextWindow, callsTools, price })
    }
    describesName = isBack
    change({ name })
  }

  function isValid(): boolean {
    setChecked(true)
    return Object.keys(draftErrors(draft(), apiKey())).length === 0
  }

  async function save(): Promise<void> {
    if (!isValid()) return
    const model = modelOf(draft())
    model.contextWindow ??= suggestions.list().find(({ name }) => name === model.name)?.contextWindow
    const models = settings.get(modelsSetting)
    const own = models.findIndex(({ id }) => id === model.id)
    const twin = models.findIndex(({ name, baseUrl }) => name === model.name && baseUrl === model.baseUrl)
    const place = own < 0 ? twin : own
    const { id, isFallback } = models[place] ?? model
    const next = place < 0 ? [...models, model] : models.with(place, { ...model, id, isFallback })
    await Promise.all([
      storeModels(settings, next, { [origin()]: apiKey() }),
      settings.set(chosenModelSetting, id),
    ])
    app.showSettings(undefined)
  }

  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault()
        void attempt(save)
      }}
    >
      <Stack>
        <div class={styles.server}>
          <Field label="Provider">
            <select value={draft().provider} onChange={(event) => chooseProvider(event.currentTarget.value)}>
              <For each={PRESETS}>{({ id, label }) => <option value={id}>{label}</option>}</For>
            </select>
          </Field>
          <Field label="Base URL" error={errors().baseUrl}>
            <input
              {...VERBATIM}
              inputmode="url"
              placeholder="http://localhost:8000/v1"
              value={draft().baseUrl}
              onInput={(event) => change({ baseUrl: event.currentTarget.value })}
              onBlur={bindLooseKey}
            />
          </Field>
        </div>
        <Field
          label="API key"
          error={errors().apiKey}
          hint={
            <>
              It stays on this device, and goes only to {origin() || 'this server'}.{' '}
              <Show when={preset().keysUrl} fallback="Leave it empty if the server needs none.">
                <a href={preset().keysUrl} target="_blank" rel="noreferrer">
                  Get a key
                </a>
              </Show>
            </>
          }
        >
          <div class={styles.key}>
            <input
              {...VERBATIM}
              type="password"
              value={typedKey()}
              onInput={(event) => typeKey(event.currentTarget.value)}
            />
            <Show when={draft().provider === 'openrouter' && origin()}>
              <Button onClick={() => void attempt(() => services.signIn(config().baseUrl))}>
                Sign in with OpenRouter
              </Button>
            </Show>
          </div>
        </Field>
        <Show when={app.sharesOrigin}>
          <Checkbox
            label="Remember keys on this device"
            hint={`Other sites on ${location.host} could read them. Without this, keys last until you reload.`}
            checked={settings.get(storeSecretsSetting)}
            onChange={(on) => void attempt(() => settings.set(storeSecretsSetting, on))}
          />
        </Show>
        <Field label="Model" error={errors().name}>
          <input
            {...VERBATIM}
            list={listId}
            placeholder="Choose one, or type its name"
            value={draft().name}
            onFocus={() => Object.keys(serverErrors(draft(), apiKey())).length === 0 && suggestions.load()}
            onInput={(event) => rename(event.currentTarget.value)}
          />
          <datalist id={listId}>
            <For each={suggestions.list()}>{({ name }) => <option value={name} />}</For>
          </datalist>
          {/* Always one line, so that Save does not move from under the pointer when the list arrives. */}
          <small class="truncate" title={suggestions.status()}>
            {suggestions.status()}
          </small>
        </Field>
        <ModelLimits draft={draft()} onChange={change} error={errors().price} />
        <Row>
          <Button type="submit" variant="primary">
            Save
          </Button>
          <Button onClick={() => (test.state() === 'running' ? test.cancel() : isValid() && test.run())}>
            {test.state() === 'running' ? 'Cancel the test' : 'Test connection'}
          </Button>
        </Row>
        <TestResult state={test.state()} />
      </Stack>
    </form>
  )
}
