import Compass from '@lucide/solid/icons/compass'
import { createSignal } from 'solid-js'
import { tourSetting } from '../../protocol/tour'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { attempt } from '../kit/toast'

export function TourButton() {
  const app = useApp()
  const [starting, setStarting] = createSignal(false)

  async function start() {
    setStarting(true)
    const source = await app.templates.find(({ id }) => id === 'library')!.load()
    const { project } = await app.projects.create('Tour', source, () => {}, new AbortController().signal)
    await app.settings.set(tourSetting, project.id)
    app.navigate(project.id)
  }

  return (
    <Button
      icon={Compass}
      title="One minute, with no model or key"
      disabled={starting()}
      onClick={() => void attempt(start).then(() => setStarting(false))}
    >
      Take the tour
    </Button>
  )
}
