import type { ProjectInfo } from './workspace'

/** The `projects` service. It does not list them: even a name is the user's to give. */
export interface OtherProjects {
  find(name: string): Pick<ProjectInfo, 'id' | 'name'>
  /** A read grant without secret files, until the turn ends. */
  read(id: string): Promise<MessagePort>
}
