import { overPorts } from '../src/code/grant-files'
import { editReviewer } from '../src/code/syntax/edit-review'
import { createSyntax } from '../src/code/syntax/syntax'
import { serveThread } from '../src/protocol/thread'

let language: Promise<object> | undefined

// Two threads run this file, so that a syntax check never waits behind a type check.
// As one file, they share one copy of TypeScript in the build.
serveThread({
  edits: editReviewer,
  syntax: overPorts(createSyntax()),
  project: {
    get language() {
      return (language ??= import('../src/code/language/language').then(({ createLanguage }) =>
        overPorts(createLanguage()),
      ))
    },
  },
})
