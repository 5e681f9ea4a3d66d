import type { Change } from '../../fs/change'
import type { Entry } from '../../fs/entry'
import { SearchableFiles } from '../../fs/ignore'
import { formatBytes } from '../../fs/limits'
import { isBinary, plainText } from '../../fs/text'
import { TextCache } from '../../fs/text-cache'
import {
  hasSyntaxCheck,
  isScript,
  type CodeSymbol,
  type Diagnostics,
  type OpenFile,
  type Problem,
} from '../../protocol/code'
import { Mirror } from '../../protocol/files'
import type { GrantFiles } from '../grant-files'
import { causedBy, locate } from '../problem'
import { grammarOf } from './grammar'

export interface EditReview {
  problems: Problem[]
  /** The scripts in which nothing but comments changed. */
  sameCode: string[]
}

const MAX_PARSED_BYTES = 2 * 1024 * 1024

const isParsed = (entry: Entry): boolean =>
  entry.mode !== 'symlink' && entry.mode !== 'folder' && entry.size <= MAX_PARSED_BYTES

/** TypeScript's parser is large, but the only one that is never wrong about TypeScript. */
async function syntaxProblems({ path, text }: OpenFile): Promise<Problem[]> {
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
    /** Loads and exercises the parser, so that a turn's first edit does not wait for it. */
    async warmUp(): Promise<void> {
      const sample =
        '/** A sample. */\nexport function twice<T>(item: T): T[] {\n  return [item, item]\n}\n'.repeat(20)
      ;(await import('./script')).reviewEdit('sample.ts', sample, `// Edited.\n${sample}`)
    },

    async reviewEdit(grant: GrantFiles, changes: Change[]): Promise<EditReview> {
      const review: EditReview = { problems: [], sameCode: [] }
      const moved = new Set(changes.map(({ before, after }) => (after ? undefined : before?.hash)))
      for (const { path, before, after } of changes) {
        if (!after || !hasSyntaxCheck(path) || !isParsed(after) || moved.has(after.hash)) continue
        const blobs = await grant.blobs([after.hash, ...(before && isParsed(before) ? [before.hash] : [])])
        if (blobs.some(isBinary)) continue
        const [text = '', old] = blobs.map(plainText)
        const verdict = isScript(path)
          ? (await import('./script')).reviewEdit(path, old ?? '', text)
          : 'suspect'
        if (verdict === 'comments' && before) review.sameCode.push(path)
        const problems = verdict === 'suspect' ? await syntaxProblems({ path, text }) : []
        if (problems.length === 0) continue
        const known = old === undefined ? [] : await syntaxProblems({ path, text: old })
        review.problems.push(...causedBy({ problems: known, text: old ?? '' }, { problems, text }))
      }
      return review
    },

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
