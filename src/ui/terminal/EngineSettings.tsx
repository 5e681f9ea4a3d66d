import { Show } from 'solid-js'
import {
  engineSetting,
  screenReaderSetting,
  webContainerKeySetting,
  type EngineStatus,
} from '../../protocol/shell'
import { Button } from '../kit/Button'
import { Checkbox, Field, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { describeEngine } from './EngineIndicator'

export function EngineSettings(props: { status: EngineStatus; retry(): Promise<void> }) {
  const { settings } = useProject()
  const canTry = () =>
    settings.get(engineSetting) === 'auto' &&
    crossOriginIsolated &&
    ['untried', 'embedded'].includes(props.status.state)
  return (
    <Stack>
      <Notice
        action={
          <Show when={canTry()}>
            <Button size="small" onClick={() => void attempt(props.retry)}>
              Start WebContainer
            </Button>
          </Show>
        }
      >
        {describeEngine(props.status)}
      </Notice>
      <Field
        label="Run code in"
        hint="WebContainer is real Node, loaded from StackBlitz: code there has an open network and sees secret files. The embedded engine works offline, but cannot listen on a port or load Vite plugins. Each has its own node_modules."
      >
        <select
          value={settings.get(engineSetting)}
          onChange={({ currentTarget: { value } }) =>
            void attempt(() => settings.set(engineSetting, value === 'embedded' ? 'embedded' : 'auto'))
          }
        >
          <option value="auto">WebContainer, where it can start</option>
          <option value="embedded">The embedded engine only</option>
        </select>
      </Field>
      <Field
        label="WebContainer key"
        hint="The API key that comes with StackBlitz's commercial licence. Once WebContainer has started, a new key needs a reload."
      >
        <input
          type="password"
          autocomplete="off"
          value={settings.get(webContainerKeySetting)}
          onChange={({ currentTarget: { value } }) =>
            void attempt(() => settings.set(webContainerKeySetting, value.trim()))
          }
        />
      </Field>
      <Checkbox
        label="Announce terminal output to a screen reader"
        checked={settings.get(screenReaderSetting)}
        onChange={(checked) => void attempt(() => settings.set(screenReaderSetting, checked))}
      />
    </Stack>
  )
}
