import HardDrive from '@lucide/solid/icons/hard-drive'
import { Portal } from '@solidjs/web'
import { createSignal, lazy, Show } from 'solid-js'
import { canPickFolders } from '../../ui/disk/folder-access'
import { Button } from '../../ui/kit/Button'
import type { Feature } from '../feature'

const DiskDialog = lazy(() => import('../../ui/disk/DiskDialog'))

const disk: Feature = (project, { workspace, db }) => {
  const [isOpen, setOpen] = createSignal(false)
  function open() {
    if (!canPickFolders()) throw new Error('This browser cannot write to a folder. Use Export zip instead.')
    if (project.shown() !== project)
      throw new Error('Only the main copy is saved to a folder. Merge this branch, or leave it.')
    setOpen(true)
  }
  return {
    statusBar: [
      () => (
        <>
          <Show when={canPickFolders() && project.shown() === project}>
            <Button variant="ghost" icon={HardDrive} onClick={open}>
              <span class="truncate">Write to disk</span>
            </Button>
          </Show>
          <Show when={isOpen()}>
            <Portal>
              <DiskDialog
                disk={workspace.disk}
                linkedFolder={() => db.get('folders', project.id)}
                onClose={() => setOpen(false)}
              />
            </Portal>
          </Show>
        </>
      ),
    ],
    commands: [{ title: 'Save to a folder on disk', run: open }],
  }
}

export default disk
