import { lazy } from 'solid-js'
import { useProjectIfOpen } from '../../ui/project-context'
import type { StartFeature } from '../feature'

const models: StartFeature = (platform) => {
  const code = new URLSearchParams(location.search).get('code')
  if (code) void import('../model-services').then(({ finishSignIn }) => finishSignIn(platform, code))

  const Section = lazy(async () => {
    const [{ ModelSettings }, { modelServices }] = await Promise.all([
      import('../../ui/models/ModelSettings'),
      import('../model-services'),
    ])
    return { default: () => <ModelSettings services={modelServices(platform, useProjectIfOpen()?.id)} /> }
  })

  const Hosts = lazy(() => import('../../ui/models/ContactedHosts'), { export: 'ContactedHosts' })

  return {
    settings: [
      { id: 'model', title: 'Models', order: 0, component: Section },
      { id: 'hosts', title: 'Contacted hosts', order: 41, component: Hosts },
    ],
  }
}

export default models
