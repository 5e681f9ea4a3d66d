import { createSignal } from 'solid-js'
import { messageOf } from '../../fs/text'
import { createFact } from '../../protocol/fact'
import type { ImportReport, Progress, ProjectSource } from '../../protocol/workspace'
import type { App } from '../app-context'
import { childrenOf, fileOf, fromEntries, fromFolderInput, fromHandle } from '../files/picked'

/** The last import, which outlives the start screen so that the workbench can say what it left out. */
export const [importReport, setImportReport] = createSignal<ImportReport>()

const withoutZipEnding = (name: string) => name.replace(/(?<=.)\.zip$/i, '')

/** Makes a project from what the user offers, one at a time, and opens it. */
export function createImporter(app: App, verb: 'import' | 'clone' = 'import') {
  const [job, setJob] = createFact<{ name: string; cancel(): void } | undefined>(undefined)
  const [progress, setProgress] = createSignal<Progress>()
  const [error, setError] = createSignal<string>()

  async function create(name: string, load: (signal: AbortSignal) => ProjectSource | Promise<ProjectSource>) {
    if (job()) return
    const controller = new AbortController()
    const { signal } = controller
    setError()
    setProgress()
    setJob({ name, cancel: () => controller.abort() })
    try {
      const report = await app.projects.create(name, await load(signal), setProgress, signal)
      // A cancel that came too late to stop the import still means that the user does not want it.
      if (signal.aborted) return await app.projects.remove(report.project.id)
      setImportReport(report)
      app.navigate(report.project.id)
    } catch (failure) {
      if (!signal.aborted) setError(`Could not ${verb} ${name}. ${messageOf(failure)}`)
    } finally {
      setJob(undefined)
    }
  }

  return {
    job,
    progress,
    error,
    create,

    async zip(zip: File | undefined) {
      if (zip) await create(withoutZipEnding(zip.name), () => ({ kind: 'zip', zip }))
    },

    async folder(files: File[]) {
      const name = files[0]?.webkitRelativePath.split('/')[0]
      if (name) await create(name, () => ({ kind: 'files', ...fromFolderInput(files) }))
      else setError('That folder has no files in it. To start from nothing, choose New project.')
    },

    /** A folder that the project can be saved back to. */
    handle: (folder: FileSystemDirectoryHandle) =>
      create(folder.name, async (signal) => ({
        kind: 'files',
        folder,
        ...(await fromHandle(folder, signal)),
      })),

    async drop(entries: FileSystemEntry[]) {
      const only = entries.length === 1 ? entries[0] : undefined
      if (only?.isFile && /\.zip$/i.test(only.name)) {
        await create(withoutZipEnding(only.name), async () => ({ kind: 'zip', zip: await fileOf(only) }))
      } else if (entries.length > 0) {
        await create(only?.name ?? 'Dropped files', async (signal) => ({
          kind: 'files',
          ...(await fromEntries(only?.isDirectory ? await childrenOf(only) : entries, signal)),
        }))
      }
    },
  }
}
