import { expect, test } from 'vitest'
import { encodeText, plainText } from '../../fs/text'
import { projectOf } from '../project.fixture'
import { editReviewer } from './edit-review'
import { createSyntax } from './syntax'

/** Each has valid code, its outline, and a piece whose removal breaks it. */
const SAMPLES = [
  ['a.js', 'export class A {\n  go() { return <b /> }\n}\nconst f = () => 1\n', 'A  go f', ' />'],
  ['a.ts', 'interface I { a: 1 }\nexport function f<T>(a: T) {\n  const b = 1\n}\n', 'I f', ')'],
  ['a.py', '# é😀\nclass A:\n    def go(self):\n        yield\n', 'A  go', ')'],
  ['a.go', 'package a\ntype T struct{}\nfunc (t T) Go() {}', 'T Go', '}'],
  ['a.rs', 'struct S;\nimpl S {\n    fn go() { let Some(x) = y else { return }; }\n}\n', 'S S  go', ';'],
  ['A.java', 'record A(int x) {\n  int go() { return 1; }\n}\n', 'A  go', ';'],
  ['a.json', '{ "a": { "b": 1 }, "c": 2 }', 'a  b c', ','],
  ['tsconfig.json', '\ufeff// Note\r\n{ "a": 1, }', 'a', ':'],
  ['a.css', '.a {\n  &:hover { color: red }\n}\n', '.a  &:hover', '}'],
  ['a.html', '<!doctype html><ul id="list"><li>a<li>b<br></ul><p>c\n<div>d</div>', 'ul#list', '<div>'],
]

function review(path, ...sides) {
  const [before, after] = sides.map((text) => text && plainText(encodeText(text)))
  return editReviewer.reviewEdits([{ path, before, after }])
}

test.each(SAMPLES)('%s is outlined, passes, and fails once broken', async (path, text, outline, piece) => {
  const { grant } = await projectOf({ [path]: text })
  const symbols = await createSyntax().symbols(grant, path)
  expect(symbols.map(({ name, depth }) => ' '.repeat(depth) + name).join(' ')).toBe(outline)
  expect(await review(path, undefined, text)).toEqual([])
  expect(await review(path, text, text.replace(piece, ''))).not.toEqual([])
})

test('an error that was there before is not blamed on the edit, though it has moved', async () => {
  const problems = await review('a.ts', 'let a = ;\n', 'let b = ;\n\nlet a = ;\n')
  expect(problems).toMatchObject([{ line: 1, column: 9, message: 'Expression expected. (TS1109)' }])
})
