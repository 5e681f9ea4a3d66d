import { lazy } from 'solid-js'
import type { Feature } from '../feature'

const component = lazy(() => import('../../ui/permissions/ModeSettings'), { export: 'ModeSettings' })

const modes: Feature = () => ({ settings: [{ id: 'modes', title: 'Modes', order: 11, component }] })

export default modes
