import { readWebPage } from './read-web-page'
import { webSearch } from './web-search'

export const tools = [webSearch, readWebPage]
