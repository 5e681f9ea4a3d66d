import { packageFiles } from '../support/zip'

/** Copies of rxjs, each file made unique so that nothing is saved by storing equal content once. */
export function corpus(count) {
  const files = Object.entries(packageFiles('rxjs')).sort(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => {
      const [path, content] = files[n % files.length]
      return [`copy${Math.floor(n / files.length)}/${path}`, `// ${n}\n${String(content)}`]
    }),
  )
}
