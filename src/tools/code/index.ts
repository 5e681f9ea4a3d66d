import { diagnostics } from './diagnostics'
import { getActiveEditor } from './get-active-editor'
import { lspQuery } from './lsp-query'
import { queryGraph } from './query-graph'
import { searchCode } from './search-code'

export const tools = [searchCode, lspQuery, diagnostics, queryGraph, getActiveEditor]
