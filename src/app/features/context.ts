import { liveEntries } from '../../chat/log'
import { Mirror } from '../../protocol/files'
import { projectAttachments } from '../../turns/attachments'
import type { Feature } from '../feature'

const context: Feature = ({ chats, desk }) => {
  const mirror = new Mirror()
  return {
    async attach(message, { access, chat }) {
      const [tree, conversation] = await Promise.all([mirror.sync(access.files), chats.open(chat.id)])
      return projectAttachments(
        message,
        liveEntries(conversation.log()),
        tree,
        access.files,
        desk.activeEditor(),
      )
    },
  }
}

export default context
