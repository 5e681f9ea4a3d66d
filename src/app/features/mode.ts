import { ModeStatus } from '../../ui/chat/ModeStatus'
import type { Feature } from '../feature'

const mode: Feature = () => ({ statusBar: [ModeStatus] })

export default mode
