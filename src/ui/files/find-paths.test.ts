import { expect, test } from 'vitest'
import { finished } from '../kit/slices.fixture'
import { findPaths } from './find-paths'

const many = Array.from({ length: 2000 }, (_, index) => `lib/reindex/f${index}.ts`)

test.each([
  ['index', 'web/index.ts'],
  ['card user', 'web/UserCard.tsx'],
  ['resume', 'web/résumé.md'],
])('behind thousands of other paths, %j finds %s first', (query, path) => {
  expect(finished(findPaths(query, [[...many, path]], 5))[0].target).toBe(path)
})
