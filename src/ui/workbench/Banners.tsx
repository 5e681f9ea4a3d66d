import X from '@lucide/solid/icons/x'
import { createSignal, For, Show } from 'solid-js'
import { plural } from '../../fs/text'
import type { ImportReport } from '../../protocol/workspace'
import { Slot } from '../chat/Slot'
import { Button, IconButton } from '../kit/Button'
import { Dialog } from '../kit/Dialog'
import { Notice } from '../kit/Notice'
import { useProject } from '../project-context'
import { importReport, setImportReport } from '../start/importer'

const NAMED = 3
const LISTED = 1000

export function Banners() {
  const project = useProject()
  const report = () => (importReport()?.project.id === project.id ? importReport() : undefined)
  return (
    <>
      <Show when={!project.writable()}>
        <Notice
          banner
          tone="warning"
          action={
            <Button size="small" onClick={() => project.takeOver()}>
              Take over
            </Button>
          }
        >
          This project is open in another tab, so it is read-only here.
        </Notice>
      </Show>
      <Show when={Boolean(report()?.leftOut.length) && report()}>
        {(shown) => <LeftOut report={shown()} />}
      </Show>
      <Slot of={(feature) => feature.banner} with={{}} />
    </>
  )
}

function LeftOut(props: { report: ImportReport }) {
  const [isOpen, setOpen] = createSignal(false)
  const paths = () => props.report.leftOut.map(({ path }) => path)
  const beyond = (count: number) =>
    paths().length > count ? ` and ${plural(paths().length - count, 'other')}` : ''
  return (
    <>
      <Notice
        banner
        action={
          <>
            <Button size="small" onClick={() => setOpen(true)}>
              Show why
            </Button>
            <IconButton size="small" icon={X} label="Dismiss" onClick={() => setImportReport()} />
          </>
        }
      >
        <p class="truncate">
          Imported {plural(props.report.files, 'file')}. Left out {paths().slice(0, NAMED).join(', ')}
          {beyond(NAMED)}.
        </p>
      </Notice>
      <Show when={isOpen()}>
        <Dialog title="Left out of the import" size="wide" onClose={() => setOpen(false)}>
          <table tabindex={0}>
            <thead>
              <tr>
                <th>Path</th>
                <th>Reason</th>
              </tr>
            </thead>
            <tbody>
              <For each={props.report.leftOut.slice(0, LISTED)}>
                {({ path, reason }) => (
                  <tr>
                    <td>
                      <code>{path}</code>
                    </td>
                    <td>{reason}</td>
                  </tr>
                )}
              </For>
            </tbody>
          </table>
          <Show when={beyond(LISTED)}>{(rest) => <small>…{rest()}.</small>}</Show>
        </Dialog>
      </Show>
    </>
  )
}
