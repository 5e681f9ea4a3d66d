import { lazy } from 'solid-js'
import type { StartFeature } from '../feature'

const storage: StartFeature = (platform) => {
  const Section = lazy(async () => {
    const [{ StorageSettings }, { storageServices }] = await Promise.all([
      import('../../ui/storage/StorageSettings'),
      import('../storage-services'),
    ])
    return { default: () => <StorageSettings services={storageServices(platform)} /> }
  })
  return { settings: [{ id: 'storage', title: 'Storage', order: 40, component: Section }] }
}

export default storage
