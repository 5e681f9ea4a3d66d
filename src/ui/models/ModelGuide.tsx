import { Match, Switch } from 'solid-js'
import { lacksKey, withKey } from '../../protocol/model-settings'
import { presetOf } from '../../protocol/presets'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Row } from '../kit/Field'
import { Notice } from '../kit/Notice'
import styles from './chat.module.css'
import { draftOf, newDraft, proposeDraft, type Draft } from './draft'
import { useNextModel } from './next-model'

/** Stands above the chat for as long as no message could be answered. */
export function ModelGuide() {
  const app = useApp()
  const { model } = useNextModel()

  function open(draft: Draft): void {
    proposeDraft(draft)
    app.showSettings('model')
  }

  return (
    <Switch>
      <Match when={!model()}>
        <section class={styles.guide}>
          <h3>Connect a model to start</h3>
          <p>Latch calls it straight from this browser. Your key stays on this device.</p>
          <Row>
            <Button onClick={() => open(newDraft('openai'))}>Use a key</Button>
            <Button onClick={() => open(newDraft('openrouter'))}>Use OpenRouter</Button>
            <Button onClick={() => open(newDraft('ollama'))}>Use a local server</Button>
          </Row>
        </section>
      </Match>
      <Match when={lacksKey(withKey(app.settings, model()!))}>
        <Notice
          banner
          tone="warning"
          action={
            <Button size="small" onClick={() => open(draftOf(model()!))}>
              Enter the key
            </Button>
          }
        >
          There is no key for {presetOf(model()!.provider).label} on this device.
        </Notice>
      </Match>
    </Switch>
  )
}
