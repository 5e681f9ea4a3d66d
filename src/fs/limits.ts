const MB = 1024 * 1024

export const LIMITS = { files: 100_000, projectBytes: 1024 * MB, fileBytes: 100 * MB }

export function formatBytes(bytes: number): string {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${['B', 'KB', 'MB', 'GB'][step]}`
}

export function checkFileSize(path: string, bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return
  throw new Error(`${path} is ${formatBytes(bytes)}; a file may be at most ${formatBytes(LIMITS.fileBytes)}.`)
}

export function checkProjectSize(files: number, bytes: number): void {
  const count = (n: number) => n.toLocaleString('en')
  if (files > LIMITS.files) {
    throw new Error(`That makes ${count(files)} files; a project may hold at most ${count(LIMITS.files)}.`)
  }
  if (bytes > LIMITS.projectBytes) {
    throw new Error(
      `That makes ${formatBytes(bytes)}; a project may hold at most ${formatBytes(LIMITS.projectBytes)}.`,
    )
  }
}
