import { diff } from '@codemirror/merge'
import { serveThread } from '../src/protocol/thread'
import { pagedDiff, pagedHunks } from '../src/ui/kit/diff-rows'

serveThread({ pagedDiff, pagedHunks, characterDiff: diff })
