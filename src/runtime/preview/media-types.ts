import { lookup } from 'mrmime'

export const mediaTypeOf = (path: string): string => lookup(path) ?? 'application/octet-stream'
