import { lazy, Show } from 'solid-js'
import { tourSetting } from '../../protocol/tour'
import { tourConfig } from '../../tour/model'
import { isScripted, TOUR_MESSAGES } from '../../tour/script'
import type { Feature } from '../feature'

const TourBanner = lazy(() => import('../../ui/tour/TourBanner'), { export: 'TourBanner' })

const tour: Feature = ({ id, settings }) => {
  const isOn = () => settings.get(tourSetting) === id
  return {
    chatBanner: [
      () => (
        <Show when={isOn()}>
          <TourBanner messages={TOUR_MESSAGES} />
        </Show>
      ),
    ],
    standIn: (message) => (isOn() && isScripted(message) ? tourConfig(message.mode) : undefined),
  }
}

export default tour
