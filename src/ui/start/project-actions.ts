import type { ProjectInfo } from '../../protocol/workspace'
import type { App } from '../app-context'
import { confirm, prompt } from '../kit/confirm'
import { download } from '../kit/download'

export const renameProject = (app: App, { id, name }: ProjectInfo): Promise<boolean> =>
  prompt({
    title: 'Rename project',
    label: 'Name',
    value: name,
    action: 'Rename',
    submit: (text) => app.projects.rename(id, text),
  })

export async function exportProject(app: App, project: ProjectInfo, options: { withGit: boolean }) {
  download(`${project.name}.zip`, await app.projects.exportZip(project.id, options))
}

export async function deleteProject(app: App, { id, name }: ProjectInfo): Promise<void> {
  const isSure = await confirm({
    title: `Delete ${name}?`,
    message: 'Its files, git history and chats are removed from this browser. This cannot be undone.',
    action: 'Delete',
    danger: true,
  })
  if (isSure) await app.projects.remove(id)
}
