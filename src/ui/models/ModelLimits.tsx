import { createEffect, For, onSettled } from 'solid-js'
import { Checkbox, Stack } from '../kit/Field'
import { NumberField } from '../kit/NumberField'
import { PRICE_FIELDS, type Draft } from './draft'
import styles from './models.module.css'

const PRICE_LABELS = { input: 'Input', output: 'Output', cacheRead: 'Cache read', cacheWrite: 'Cache write' }

export function ModelLimits(props: { draft: Draft; onChange(part: Partial<Draft>): void; error?: string }) {
  let details!: HTMLDetailsElement
  const open = () => void (details.open = true)
  createEffect(
    () => props.error,
    (error) => {
      if (error) open()
    },
  )
  // The browser can point at a field that is out of range only if it shows.
  onSettled(() => details.addEventListener('invalid', open, { capture: true }))
  return (
    <details ref={details} class={styles.limits}>
      <summary>Limits and price</summary>
      <Stack>
        <div class={styles.columns}>
          <NumberField
            label="Context window"
            hint="In tokens. Test connection fills it in."
            min={1}
            value={props.draft.contextWindow}
            onInput={(contextWindow) => props.onChange({ contextWindow })}
          />
          <NumberField
            label="Stall limit"
            hint="Seconds of silence before a retry: 120, or 600 for a local server."
            min={1}
            value={props.draft.stallSeconds}
            onInput={(stallSeconds) => props.onChange({ stallSeconds })}
          />
        </div>
        <Checkbox
          label="Calls tools"
          hint="Without tools, it can only give quick answers in Ask."
          checked={props.draft.callsTools ?? true}
          onChange={(callsTools) => props.onChange({ callsTools })}
        />
        <div class={styles.columns}>
          <For each={PRICE_FIELDS}>
            {(field) => (
              <NumberField
                label={`${PRICE_LABELS[field]} price`}
                error={field === 'input' ? props.error : undefined}
                min={0}
                value={props.draft.price[field]}
                onInput={(price) => props.onChange({ price: { ...props.draft.price, [field]: price } })}
              />
            )}
          </For>
        </div>
        <small>US dollars for a million tokens. Leave them empty for the list price.</small>
      </Stack>
    </details>
  )
}
