import { lazy } from 'solid-js'
import type { Feature } from '../feature'

const PackageSettings = lazy(() => import('../../ui/packages/PackageSettings'))

const feature: Feature = () => ({
  settings: [
    {
      id: 'packages',
      title: 'Packages',
      order: 33,
      component: () => <PackageSettings usual={__REGISTRY_URL__} />,
    },
  ],
})

export default feature
