import GitBranch from '@lucide/solid/icons/git-branch'
import { createSignal, lazy, Show } from 'solid-js'
import { Button } from '../../ui/kit/Button'
import type { StartFeature } from '../feature'

const CloneDialog = lazy(() => import('../../ui/clone/CloneDialog'))
const GitSettings = lazy(() => import('../../ui/clone/GitSettings'))

const clone: StartFeature = (platform) => {
  function CloneButton() {
    const [address, setAddress] = createSignal(new URLSearchParams(location.search).get('repo'))
    return (
      <>
        <Button icon={GitBranch} onClick={() => setAddress('')}>
          Clone repository
        </Button>
        <Show when={address() !== null}>
          <CloneDialog
            address={address()!}
            onContact={(url) => platform.contacted(url, 'Git')}
            onClose={() => setAddress(null)}
          />
        </Show>
      </>
    )
  }
  return {
    startActions: [CloneButton],
    settings: [{ id: 'git', title: 'Git', order: 30, component: GitSettings }],
  }
}

export default clone
