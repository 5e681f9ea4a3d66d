import { lazy } from 'solid-js'
import type { StartFeature } from '../feature'

const component = lazy(async () => ({
  default: (await import('../../ui/permissions/PermissionSettings')).PermissionSettings,
}))

const permissions: StartFeature = () => ({
  settings: [{ id: 'permissions', title: 'Permissions', order: 10, component }],
})

export default permissions
