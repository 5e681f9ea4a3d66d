import { previewConsole } from './preview-console'
import { usePreview } from './use-preview'

export const tools = [previewConsole, usePreview]
