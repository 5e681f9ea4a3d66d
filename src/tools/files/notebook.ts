import * as z from 'zod'
import { clipMiddle } from '../../fs/text'

const OUTPUT_CHARACTERS = 2000

/** The format stores text as a string or as a list of lines. */
const multiline = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))])

const outputSchema = z.object({
  text: multiline.optional(),
  data: z.object({ 'text/plain': multiline.optional() }).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
})

const notebookSchema = z.object({
  cells: z.array(
    z.object({ cell_type: z.string(), source: multiline, outputs: z.array(outputSchema).default([]) }),
  ),
})

/** A Jupyter notebook's cells and text outputs, without its images. A damaged one is shown as it is stored. */
export function notebookText(json: string): string {
  try {
    const cells = notebookSchema.parse(JSON.parse(json)).cells.flatMap((cell, index) => [
      `--- cell ${index + 1} (${cell.cell_type})\n${cell.source}`,
      ...cell.outputs.map(({ text, data, ename, evalue }) => {
        const shown = text ?? data?.['text/plain'] ?? (ename ? `${ename}: ${evalue}` : '(not text)')
        return `--- output\n${clipMiddle(shown.trimEnd(), OUTPUT_CHARACTERS)}`
      }),
    ])
    return ['[A view of the cells. The file is JSON: grep shows the exact text to edit.]', ...cells].join(
      '\n',
    )
  } catch {
    return json
  }
}
