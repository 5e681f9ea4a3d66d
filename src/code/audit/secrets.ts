import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types'
import { extension } from '../../fs/path'
import type { Fault } from '../problem'

/** The one rule that is no scanner obeys `secretlint-disable` comments, which must not blind a review. */
const SCANNERS = rules.filter(({ meta }) => meta.type === 'scanner')

/** Whatever a rule would quote, its message gets this instead. */
const MASKED = new Proxy({}, { get: (_, name) => (name === 'typeName' ? 'token' : '****') })

/**
 * Runs secretlint's recommended rules. They are called here and not through its core, whose profiler keeps
 * and searches a mark for every rule on every file, so that its time grows with the square of a project.
 */
export async function secretsIn(path: string, text: string): Promise<Fault[]> {
  const faults: Fault[] = []
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: (messages) => (id) => ({
      message: messages[id]!.en(MASKED),
      messageId: String(id),
      data: undefined,
    }),
    report: ({ message: { message }, range: [from, to] }) => void faults.push({ from, to, message }),
    ignore() {},
  }
  const source = { content: text, filePath: path, ext: `.${extension(path)}`, contentType: 'text' }
  for (const rule of SCANNERS) await rule.create(context, {}).file?.(source as SecretLintSourceCode)
  return faults
}
