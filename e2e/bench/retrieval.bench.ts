import { readFileSync } from 'node:fs'
import { call, expect, test } from '../support/latch'
import { packageFiles } from '../support/zip'
import { report } from './report'

// The questions and their answers are model-labelled. docs/code.md says how each set was used.
const SETS = [
  ['@xterm/xterm', 'xterm', 'development set'],
  ['dependency-cruiser', 'dependency-cruiser', 'development set'],
  ['rxjs', 'rxjs', 'development set'],
  ['@kobalte/core', 'kobalte', 'held out; target 85'],
]

for (const [name, set, use] of SETS) {
  test(`retrieval on ${name}`, async ({ latch, model }) => {
    const questions = JSON.parse(readFileSync(`e2e/bench/questions/${set}.json`, 'utf8'))
    const sources = Object.fromEntries(
      Object.entries(packageFiles(name)).filter(([path]) => path.startsWith('src/')),
    )
    for (const { question, files } of questions) {
      expect(Object.keys(sources)).toEqual(expect.arrayContaining(files))
      for (const file of files)
        expect(question).not.toMatch(new RegExp(`\\b${/([^/]+)\.\w+$/.exec(file)[1]}\\b`))
    }

    // An import drops the folder that holds everything, which must not be src.
    await latch.start(Object.fromEntries(Object.entries(sources).map(([path, it]) => [`${set}/${path}`, it])))
    await latch.chooseMode('Ask')
    const places = []
    for (let at = 0; at < questions.length; at += 4) {
      // A few to a chat, so that no result is compacted away.
      const batch = questions.slice(at, at + 4)
      if (at > 0) await latch.button('New chat').click()
      await latch.chat(
        'Go',
        ...batch.map(({ question }) => call('search_code', { query: question })),
        'Done.',
      )
      batch.forEach(({ files }, index) => {
        const found = Array.from(
          model.results()[index].matchAll(/^(src\/\S+):\d+-\d+/gm),
          (match) => match[1],
        )
        expect(found).not.toEqual([])
        places.push(found.findIndex((path) => files.includes(path)) + 1 || Infinity)
      })
    }
    const share = (top) => (100 * places.filter((place) => place <= top).length) / places.length
    report(`${name}: right file in the top five`, share(5), '%', use)
    report(`${name}: right file first`, share(1), '%')
  })
}
