import { otherProjects } from '../../turns/other-projects'
import type { Feature } from '../feature'

const feature: Feature = (project, { app, workspace }) => ({
  services: {
    projects: otherProjects(() => app.projects.list().filter(({ id }) => id !== project.id), workspace),
  },
})

export default feature
