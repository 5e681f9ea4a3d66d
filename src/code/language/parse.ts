import ts from 'typescript-6'
import type { Fault } from '../problem'

export const faultOf = ({ start = 0, length = 0, messageText, code }: ts.Diagnostic): Fault => ({
  from: start,
  to: start + length,
  message: `${ts.flattenDiagnosticMessageText(messageText, '\n').slice(0, 600)} (TS${code})`,
})

export function syntaxFaults(path: string, text: string): Fault[] {
  const file = ts.createSourceFile(`/${path}`, text, ts.ScriptTarget.Latest)
  const program = ts.createProgram(
    [file.fileName],
    { allowJs: true, noLib: true, noResolve: true, types: [] },
    {
      getSourceFile: () => file,
      getDefaultLibFileName: () => '',
      getCurrentDirectory: () => '/',
      getCanonicalFileName: (name) => name,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
      fileExists: () => false,
      readFile: () => undefined,
      writeFile() {},
    },
  )
  return program.getSyntacticDiagnostics(file).map(faultOf)
}
