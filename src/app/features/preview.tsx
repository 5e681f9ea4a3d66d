import { lazy, onCleanup } from 'solid-js'
import { PREVIEW_SERVICE } from '../../protocol/preview'
import { perCopy, useProject } from '../../ui/project-context'
import type { Feature } from '../feature'
import { PREVIEW_VIEW, previewOf } from '../preview'

const PreviewPanel = lazy(() => import('../../ui/preview/PreviewPanel'))

const feature: Feature = (project) => {
  const previewOn = perCopy(project, (copy) => {
    const preview = previewOf(copy)
    onCleanup(preview.dispose)
    return preview
  })
  function Panel() {
    const preview = previewOn(useProject().copy)
    return <PreviewPanel preview={preview} />
  }
  return {
    dock: [{ id: PREVIEW_VIEW, title: 'Preview', order: 20, component: Panel }],
    services: { [PREVIEW_SERVICE]: { open: (turn) => previewOn(turn.chat.copy).serve(turn) } },
  }
}

export default feature
