import { lazy, onCleanup, Show } from 'solid-js'
import { contactedBy, gitAuthorSetting, hostAccess, type HostAccess } from '../../protocol/git-settings'
import { MAIN_COPY } from '../../protocol/workspace'
import { BranchStatus } from '../../ui/changes/BranchStatus'
import type { Complete } from '../../ui/changes/draft-message'
import { CHANGES_TAB, watchStatus } from '../../ui/changes/status'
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
  access.lendGitSettings(() => settings.get(gitAuthorSetting), accessTo, closing.signal).catch(() => {})

  const status = watchStatus(project)
  const complete: Complete = (...request) => (platform.shared.get('complete') as Complete)(...request)
  return {
    dock: [
      {
        ...CHANGES_TAB,
        isFor: (copy) => copy === MAIN_COPY,
        component: () => <ChangesPanel status={status} complete={complete} />,
      },
    ],
    statusBar: [
      () => (
        <Show when={project.shown() === project}>
          <BranchStatus status={status} />
        </Show>
      ),
    ],
  }
}

export default feature
