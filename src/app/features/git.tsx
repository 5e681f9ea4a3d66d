import { lazy, onCleanup } from 'solid-js'
import { contactedBy, gitAuthorSetting, hostAccess, type HostAccess } from '../../protocol/git-settings'
import { BranchStatus } from '../../ui/changes/BranchStatus'
import type { Complete } from '../../ui/changes/draft-message'
import { CHANGES_VIEW, watchStatus } from '../../ui/changes/status'
import type { Feature } from '../feature'

const ChangesPanel = lazy(() => import('../../ui/changes/ChangesPanel'))

const feature: Feature = (project, platform) => {
  const { settings, access } = project
  const closing = new AbortController()
  onCleanup(() => closing.abort())

  function accessTo(address: string): HostAccess {
    const url = new URL(address)
    const found = hostAccess(settings, url.host)
    for (const each of contactedBy(url, found.route)) platform.contacted(each, 'Git')
    return found
  }
  // It ends with an error when the project closes.
  access.git.lendSettings(() => settings.get(gitAuthorSetting), accessTo, closing.signal).catch(() => {})

  const status = watchStatus(project)
  const complete: Complete = (...request) => (platform.shared.get('complete') as Complete)(...request)
  return {
    dock: [
      {
        id: CHANGES_VIEW,
        title: 'Changes',
        order: 30,
        shortcut: 'Mod+Shift+G',
        component: () => <ChangesPanel status={status} complete={complete} />,
      },
    ],
    statusBar: [() => <BranchStatus status={status} />],
  }
}

export default feature
