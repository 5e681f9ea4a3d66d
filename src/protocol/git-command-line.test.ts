import { expect, test } from 'vitest'
import { gitEffects, parseGitCommand } from './git-command-line'

const kinds = (line) => gitEffects(line.split(' ')).map(({ kind }) => kind)

test.each([
  'status -sb',
  'log -3',
  '--no-pager diff --stat',
  'branch -a',
  'branch --list x',
  'stash list',
  'remote -v',
  'config user.name',
  'clean -n',
])('git %s only reads', (line) => expect(kinds(line)).toEqual([]))

test.each([
  'add .',
  'commit -m --hard',
  'branch x',
  'tag v1',
  'stash',
  'stash -m drop',
  'config user.name x',
  'reset -- --hard',
  'fetch',
  'pull',
])('git %s can be taken back', (line) => expect(kinds(line)).toEqual(['git']))

test.each([
  'push',
  'branch -vD x',
  'branch x --delete',
  '-C src reset HEAD~1 --hard',
  'stash -q pop',
  'remote remove origin',
  'tag -d v1',
])('git %s cannot', (line) => expect(kinds(line)).toEqual(['git', 'irreversible']))

test('an address asks for its host', () => {
  expect(gitEffects(['remote', 'add', 'origin', 'git@example.com:a/b.git']).at(-1)).toMatchObject({
    key: 'host:example.com',
  })
})

test('options may be bundled, attached or repeated, and an abbreviation is refused', () => {
  const { options, operands, paths } = parseGitCommand([
    'commit',
    '-amOne',
    '--message=Two',
    '-m',
    '-',
    'x',
    '--',
    '-y',
  ])
  expect([Object.fromEntries(options), operands, paths]).toEqual([
    { all: [''], message: ['One', 'Two', '-'] },
    ['x'],
    ['-y'],
  ])
  expect(() => parseGitCommand(['reset', '--har'])).toThrow('no option --har')
})
