import { createEffect } from 'solid-js'
import { removeLeftovers } from '../../storage/projects'
import type { Feature } from '../feature'

/** Space is reclaimed in the first quiet minute after opening, and in one after each so many change sets. */
const QUIET_MS = 60_000
const CHANGE_SETS_BETWEEN = 200

const storage: Feature = (project, { app, db, workspace }) => {
  // Settings shows the answer, and can ask again.
  navigator.storage.persist().catch(() => {})

  let due = 0
  async function reclaim(): Promise<void> {
    if (!project.writable() || project.chats.running().length > 0) return
    due = project.revision() + CHANGE_SETS_BETWEEN
    await workspace.reclaim(project.id)
    await removeLeftovers(db)
  }
  createEffect(
    () => [project.revision(), project.chats.running()],
    ([revision]) => {
      if (revision < due) return
      // Nothing is lost if it fails, and Settings reports why when it is run from there.
      const timer = setTimeout(() => void reclaim().catch(() => {}), QUIET_MS)
      return () => clearTimeout(timer)
    },
  )

  return {
    commands: [{ title: 'Back up, restore or reclaim storage', run: () => app.showSettings('storage') }],
  }
}

export default storage
