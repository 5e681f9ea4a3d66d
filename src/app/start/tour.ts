import { TourButton } from '../../ui/tour/TourButton'
import type { StartFeature } from '../feature'

const tour: StartFeature = () => ({ startActions: [TourButton] })

export default tour
