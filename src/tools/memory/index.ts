import { recall } from './recall'
import { remember } from './remember'

export const tools = [recall, remember]
