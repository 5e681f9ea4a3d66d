import X from '@lucide/solid/icons/x'
import { For, Show } from 'solid-js'
import type { Permissions } from '../../modes/permissions'
import { MODE_NAMES, MODES, type ModeChoice } from '../../modes/table'
import {
  agreedSetting,
  defaultModeSetting,
  permissionsSetting,
  seesSecretsSetting,
} from '../../protocol/settings'
import { useApp } from '../app-context'
import { IconButton } from '../kit/Button'
import { Checkbox, Field, Stack } from '../kit/Field'
import { attempt } from '../kit/toast'
import { useProjectIfOpen, type OpenProject } from '../project-context'
import styles from './permissions.module.css'

const PROFILES: Record<Permissions['profile'], { label: string; hint: string }> = {
  restricted: {
    label: 'Restricted',
    hint: 'Asks before every change, command and request, in Agent mode too.',
  },
  standard: {
    label: 'Standard',
    hint: 'Build and Prepare ask before each change and command. Agent does not.',
  },
  trusted: { label: 'Trusted', hint: 'Build and Prepare ask before each change, and run commands unasked.' },
}

const SWITCHES: [name: Exclude<keyof Permissions, 'profile'>, label: string, hint: string][] = [
  ['allowEdits', 'Allow edits', 'When off, no mode changes a file, not even through a command.'],
  ['allowTerminal', 'Allow terminal', 'When off, the agent runs no commands. Your own terminal still works.'],
  [
    'alwaysReviewDiffs',
    'Always review diffs',
    'Asks before every edit and any command that may write, in Agent too.',
  ],
  ['askBeforeEveryTool', 'Ask before every tool', 'Reads and searches included.'],
  [
    'autoApprove',
    'Auto-approve',
    'Skips approvals, except for what undo cannot take back. It never widens a mode.',
  ],
]

export function PermissionSettings() {
  const { settings } = useApp()
  const permissions = () => settings.get(permissionsSetting)
  const change = (part: Partial<Permissions>) =>
    void attempt(() => settings.set(permissionsSetting, { ...permissions(), ...part }))

  return (
    <Stack>
      <Field label="Default mode" hint="What Latch starts in each time that the page loads.">
        <select
          value={settings.get(defaultModeSetting)}
          onChange={({ currentTarget }) =>
            void attempt(() => settings.set(defaultModeSetting, currentTarget.value as ModeChoice))
          }
        >
          <option value="auto">Auto</option>
          <For each={MODE_NAMES}>{(name) => <option value={name}>{MODES[name].label}</option>}</For>
        </select>
      </Field>
      <Field label="Permission profile" hint={PROFILES[permissions().profile].hint}>
        <select
          value={permissions().profile}
          onChange={({ currentTarget }) => change({ profile: currentTarget.value as Permissions['profile'] })}
        >
          <For each={Object.entries(PROFILES)}>
            {([name, { label }]) => <option value={name}>{label}</option>}
          </For>
        </select>
      </Field>
      <For each={SWITCHES}>
        {([name, label, hint]) => (
          <Checkbox
            label={label}
            hint={hint}
            checked={permissions()[name]}
            onChange={(on) => change({ [name]: on })}
          />
        )}
      </For>
      <Show when={useProjectIfOpen()}>{(project) => <ProjectPermissions project={project()} />}</Show>
    </Stack>
  )
}

function ProjectPermissions(props: { project: OpenProject }) {
  const settings = () => props.project.settings
  const agreed = () => settings().get(agreedSetting)
  const withdraw = (key: string) =>
    settings().set(
      agreedSetting,
      agreed().filter((other) => other !== key),
    )
  return (
    <>
      <h4 class={styles.heading}>In this project</h4>
      <Checkbox
        label="Let the agent see secret files"
        hint="Such as .env and private keys. What it reads is sent to the model's provider. Switching this off stops a running turn."
        checked={settings().get(seesSecretsSetting)}
        onChange={(on) => void attempt(() => settings().set(seesSecretsSetting, on))}
      />
      <Show when={agreed().length > 0}>
        <ul class={styles.list} aria-label="No longer asked about">
          <For each={agreed()}>
            {(key) => (
              <li>
                <span>
                  Allowed: <code>{key}</code>
                </span>
                <IconButton
                  icon={X}
                  size="small"
                  label={`Ask again about ${key}`}
                  onClick={() => void attempt(() => withdraw(key))}
                />
              </li>
            )}
          </For>
        </ul>
      </Show>
    </>
  )
}
