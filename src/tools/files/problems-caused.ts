import type { Change } from '../../fs/change'
import { isInNodeModules } from '../../fs/path'
import type { ProposedDiff } from '../../protocol/agent'
import {
  hasSyntaxCheck,
  isScript,
  MAX_PARSED_BYTES,
  type CodeService,
  type TextEdit,
} from '../../protocol/code'
import type { ToolContext } from '../tool'
import { isSameCode } from './same-code'

/** What to tell the model of the errors that its edits cause. They are checked while they are being stored. */
export async function problemsCaused(
  diffs: readonly ProposedDiff[],
  storing: Promise<Change[]>,
  { service, signal }: ToolContext,
): Promise<string> {
  try {
    const edits = diffs.flatMap(toCheck)
    if (edits.length === 0) return ''
    return await service<CodeService>('code').problemsCaused(edits, () => storing, signal)
  } catch {
    // A failure to check an edit must not read as a failure to make it.
    return ''
  }
}

function toCheck({ path, before, after }: ProposedDiff): TextEdit[] {
  if (!hasSyntaxCheck(path) || isInNodeModules(path)) return []
  if ([before, after].some((text = '') => text.length > MAX_PARSED_BYTES)) return [{ path }]
  const isSame =
    isScript(path) && before !== undefined && after !== undefined && isSameCode(path, before, after)
  return isSame ? [] : [{ path, before, after }]
}
