import { extension } from '../../fs/path'
import { isScript } from '../../protocol/code'
import type { Fault } from '../problem'

export interface Grammar {
  faults(text: string): Fault[]
  /** In order of their start, so each comes before those inside it. */
  symbols(text: string): Span[]
}

export interface Span {
  name: string
  kind: string
  from: number
  to: number
}

export async function grammarOf(path: string): Promise<Grammar | undefined> {
  if (isScript(path)) return (await import('./script')).scriptGrammar(path)
  const suffix = extension(path)
  switch (suffix) {
    case 'py':
    case 'pyi':
    case 'go':
    case 'rs':
    case 'java':
      return (await import('./tree-sitter')).treeSitterGrammar(suffix === 'pyi' ? 'py' : suffix)
    case 'json':
    case 'jsonc':
      return (await import('./json')).jsonGrammar(path)
    case 'css':
      return (await import('./markup')).css
    case 'html':
    case 'htm':
      return (await import('./markup')).html
    default:
      return undefined
  }
}
