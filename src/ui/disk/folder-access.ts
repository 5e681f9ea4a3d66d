// The parts of the File System Access API that only Chromium has, and that TypeScript therefore leaves out.
type Access = 'read' | 'readwrite'

interface Picking {
  showDirectoryPicker(options: { id: string; mode: Access }): Promise<FileSystemDirectoryHandle>
}

interface Asking extends FileSystemDirectoryHandle {
  requestPermission(options: { mode: 'readwrite' }): Promise<PermissionState>
}

export const canPickFolders = (): boolean => 'showDirectoryPicker' in window

export const pickFolder = (mode: Access): Promise<FileSystemDirectoryHandle> =>
  (window as unknown as Picking).showDirectoryPicker({ id: 'project', mode })

/** The browser may have forgotten its permission since the last visit, and asks only just after a click. */
export const mayWriteTo = async (folder: FileSystemDirectoryHandle): Promise<boolean> =>
  (await (folder as Asking).requestPermission({ mode: 'readwrite' })) === 'granted'
