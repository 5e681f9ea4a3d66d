import * as z from 'zod'
import { Mirror, type GrantApi } from '../../protocol/files'
import type { OtherProjects } from '../../protocol/other-projects'
import { withPort } from '../../protocol/rpc'
import { listDir } from '../files/list-dir'
import { followLinks } from '../files/locate'
import { readFile } from '../files/read-file'
import { defineTool, type ToolOutput } from '../tool'

export const readProject = defineTool({
  name: 'read_project',
  description: 'Read a file or folder of another project.',
  input: z.object({ name: z.string(), path: z.string().optional(), offset: z.int().min(0).optional() }),
  needs: 'read',
  service: 'projects',
  parallel: false,
  async prepare({ name: written, path = '', offset }, context) {
    const projects = context.service<OtherProjects>('projects')
    const { id, name } = await projects.find(written)
    return {
      effects: [{ kind: 'first-use', key: `project:${id}`, what: `read your project “${name}”` }],
      run: async () =>
        withPort<GrantApi, ToolOutput>(await projects.read(id), async (access) => {
          const tree = await new Mirror().sync(access.files)
          const there = { ...context, access, tree: async () => tree }
          const isFolder = tree.stat(await followLinks(tree, path, there))?.mode === 'folder'
          const call = await (isFolder ? listDir : readFile).prepare({ path, offset }, there)
          // What was seen there must not count as having read this project's file of the same path.
          return { ...(await call.run()), seen: undefined }
        }),
    }
  },
})
