import { lazy } from 'solid-js'
import type { StartFeature } from '../feature'

const component = lazy(() => import('../../ui/permissions/PermissionSettings'), {
  export: 'PermissionSettings',
})

const permissions: StartFeature = () => ({
  settings: [{ id: 'permissions', title: 'Permissions', order: 10, component }],
})

export default permissions
