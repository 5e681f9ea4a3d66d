import { lazy, onCleanup } from 'solid-js'
import { PREVIEW_SERVICE } from '../../protocol/preview'
import type { Feature } from '../feature'
import { PREVIEW_VIEW, previewOf } from '../preview'

const PreviewPanel = lazy(() => import('../../ui/preview/PreviewPanel'))

const feature: Feature = (project, platform) => {
  const preview = previewOf(project, platform)
  onCleanup(preview.dispose)
  return {
    dock: [
      { id: PREVIEW_VIEW, title: 'Preview', order: 20, component: () => <PreviewPanel preview={preview} /> },
    ],
    services: { [PREVIEW_SERVICE]: { open: preview.serve } },
  }
}

export default feature
