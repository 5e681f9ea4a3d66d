import type { Change } from '../fs/change'

/** The service named `code`. All that it tells comes from the turn's grant. */
export interface CodeService {
  /** The errors that an edit caused, as text to append to its result. Empty if there are none. */
  problemsCaused(changes: Change[], signal: AbortSignal): Promise<string>
  /** The text of the PDF with this hash, page by page. */
  pdfText(hash: string, signal: AbortSignal): Promise<string>
}
