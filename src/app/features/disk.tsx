import HardDrive from 'lucide-solid/icons/hard-drive'
import { createSignal, lazy, Show } from 'solid-js'
import { Portal } from 'solid-js/web'
import { canPickFolders } from '../../ui/disk/folder-access'
import { Button } from '../../ui/kit/Button'
import type { Feature } from '../feature'

const DiskDialog = lazy(() => import('../../ui/disk/DiskDialog'))

const disk: Feature = (project, { workspace, db }) => {
  if (!canPickFolders()) return {}
  const [isOpen, setOpen] = createSignal(false)
  return {
    statusBar: [
      () => (
        <>
          <Button variant="ghost" onClick={() => setOpen(true)}>
            <HardDrive /> Write to disk
          </Button>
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
    commands: [{ title: 'Save to a folder on disk', run: () => void setOpen(true) }],
  }
}

export default disk
