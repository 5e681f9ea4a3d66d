import type { Entry } from '../../fs/entry'
import { SearchableFiles } from '../../fs/ignore'
import { formatBytes } from '../../fs/limits'
import { plainText } from '../../fs/text'
import { TextCache } from '../../fs/text-cache'
import {
  hasSyntaxCheck,
  isScript,
  MAX_PARSED_BYTES,
  type CodeSymbol,
  type Diagnostics,
  type OpenFile,
  type Problem,
} from '../../protocol/code'
import { Mirror } from '../../protocol/files'
import type { GrantFiles } from '../grant-files'
import { locate } from '../problem'
import { grammarOf } from './grammar'

const isParsed = (entry: Entry): boolean =>
  entry.mode !== 'symlink' && entry.mode !== 'folder' && entry.size <= MAX_PARSED_BYTES

/** TypeScript's parser is large, but the only one that is never wrong about TypeScript. */
export async function syntaxProblems({ path, text }: OpenFile): Promise<Problem[]> {
  const faults = isScript(path)
    ? (await import('../language/parse')).syntaxFaults(path, text)
    : (await grammarOf(path))?.faults(text)
  return locate(path, text, faults ?? [])
}

/** The jobs that need one file at a time. */
export function createSyntax() {
  const mirror = new Mirror()
  const searchable = new SearchableFiles()

  return {
    /** Leaves scripts to the language service, and says whether there are any. */
    async diagnostics(grant: GrantFiles, root: string): Promise<Diagnostics & { hasScripts: boolean }> {
      const listed = await searchable.list(await mirror.sync(grant), grant.blobs, root)
      const files = listed.filter(
        ([path, entry]) => hasSyntaxCheck(path) && !isScript(path) && isParsed(entry),
      )
      const texts = new TextCache()
      await texts.load(
        files.map(([, entry]) => entry),
        grant.blobs,
      )
      const problems: Problem[] = []
      for (const [path, { hash }] of files)
        problems.push(...(await syntaxProblems({ path, text: texts.get(hash) ?? '' })))
      return {
        problems,
        checked: files.length,
        notInstalled: [],
        hasScripts: listed.some(([path]) => isScript(path)),
      }
    },

    async problems(_: GrantFiles, file: OpenFile): Promise<Diagnostics> {
      return { problems: await syntaxProblems(file), checked: 1, notInstalled: [] }
    },

    async symbols(grant: GrantFiles, path: string): Promise<CodeSymbol[]> {
      const [tree, grammar] = await Promise.all([mirror.sync(grant), grammarOf(path)])
      const entry = tree.get(path)
      if (!entry || !grammar)
        throw new Error(
          'Symbols are known for JavaScript, TypeScript, Python, Go, Rust, Java, JSON, CSS and HTML files.',
        )
      if (!isParsed(entry))
        throw new Error(`Only files of up to ${formatBytes(MAX_PARSED_BYTES)} are parsed. Use grep.`)
      const text = plainText((await grant.blobs([entry.hash]))[0]!)
      const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
      let line = 0
      let open: number[] = []
      return grammar.symbols(text).map(({ name, kind, from, to }) => {
        while (lineStarts[line]! <= from) line++
        let toLine = line
        while (lineStarts[toLine]! < to) toLine++
        open = [...open.filter((end) => end > from), to]
        return { name, kind, fromLine: line, toLine, depth: open.length - 1 }
      })
    },

    async pdfText(grant: GrantFiles, hash: string): Promise<string> {
      const [[bytes], { pdfText }] = await Promise.all([grant.blobs([hash]), import('../pdf')])
      return pdfText(bytes!)
    },
  }
}

export type Syntax = ReturnType<typeof createSyntax>
