import { createMemo } from 'solid-js'
import { modelInUse } from '../../protocol/model-settings'
import { modeOverridesSetting } from '../../protocol/settings'
import { useApp } from '../app-context'
import { useChat } from '../chat/chat-context'
import { useProject } from '../project-context'

/** The model that the next message will go to, and the mode if that has a model of its own. */
export function useNextModel() {
  const { settings } = useProject()
  const app = useApp()
  const chat = useChat()
  const mode = createMemo(() => {
    const choice = app.mode.choice()
    return choice === 'auto' ? chat.guess() : choice
  })
  const override = () => {
    const name = mode()
    return name && settings.get(modeOverridesSetting)[name]
  }
  const model = createMemo(() => modelInUse(settings, override()))
  return { model, pinnedBy: () => (model() && override()?.model === model()?.id ? mode() : undefined) }
}
