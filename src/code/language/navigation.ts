import ts from 'typescript-6'
import { basename } from '../../fs/path'
import type { Completion, Hover, NamedSymbol, Place } from '../../protocol/code'
import { toFileName, toPath } from './host'
import { isLibrary } from './programs'

const MAX_COMPLETIONS = 5000

/** Where a name first stands in code, on the given line if it does so there. */
export function offsetOf(service: ts.LanguageService, { path, name, line }: NamedSymbol): number {
  const file = service.getProgram()?.getSourceFile(toFileName(path))
  const last = name.split('.').at(-1)
  const offsets: number[] = []
  const visit = (node: ts.Node): void => {
    if (ts.isMemberName(node) && node.text === last) offsets.push(node.getStart(file))
    node.forEachChild(visit)
  }
  file?.forEachChild(visit)
  if (!file || offsets.length === 0) throw new Error(`${name} does not occur in the code of ${path}.`)
  const lineOf = (offset: number) => file.getLineAndCharacterOfPosition(offset).line + 1
  const offset = offsets.find((it) => line === undefined || lineOf(it) === line)
  if (offset !== undefined) return offset
  throw new Error(
    `${name} is not on line ${line} of ${path}, but on ${[...new Set(offsets.map(lineOf))].slice(0, 10).join(', ')}.`,
  )
}

export function placesOf(service: ts.LanguageService, spans: readonly ts.DocumentSpan[] = []): Place[] {
  return spans.flatMap(({ fileName, textSpan }) => {
    const file = service.getProgram()?.getSourceFile(fileName)
    if (!file) return []
    const { line, character } = file.getLineAndCharacterOfPosition(textSpan.start)
    const start = textSpan.start - Math.min(character, 120)
    const text = file.text
      .slice(start, Math.min(start + 200, file.getLineEndOfPosition(textSpan.start)))
      .trim()
    return [
      {
        path: isLibrary(fileName) ? `(built in) ${basename(fileName)}` : toPath(fileName),
        line: line + 1,
        text,
      },
    ]
  })
}

export function hoverAt(service: ts.LanguageService, path: string, offset: number): Hover | undefined {
  const info = service.getQuickInfoAtPosition(toFileName(path), offset)
  if (!info) return undefined
  const tags = (info.tags ?? []).map(({ name, text }) => `@${name} ${ts.displayPartsToString(text)}`)
  return {
    from: info.textSpan.start,
    to: ts.textSpanEnd(info.textSpan),
    signature: ts.displayPartsToString(info.displayParts),
    documentation: [ts.displayPartsToString(info.documentation), ...tags].join('\n').trim().slice(0, 2000),
  }
}

export function completionsAt(service: ts.LanguageService, path: string, offset: number): Completion[] {
  const entries = service.getCompletionsAtPosition(toFileName(path), offset, {})?.entries ?? []
  return entries
    .slice(0, MAX_COMPLETIONS)
    .map(({ name, kind, sortText }) => ({ label: name, kind, rank: parseInt(sortText) || 20 }))
}
