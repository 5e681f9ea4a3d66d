import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { publishedFiles } from '../../src/build/published-files'
import { call, expect, test } from '../support/latch'
import { packageFiles, unzip } from '../support/zip'
import { report } from './report'

// Each file is one set of model-labelled questions. docs/code.md gives its shape, and says how it was used.
const SETS = 'e2e/bench/questions'

for (const set of readdirSync(SETS)) {
  const {
    package: name,
    version,
    commit,
    folder,
    heldOut,
    questions,
  } = JSON.parse(readFileSync(`${SETS}/${set}`, 'utf8'))

  test(`retrieval on ${name}`, async ({ latch, model }) => {
    const all = await filesOf({ name, version, commit })
    const sources = Object.fromEntries(all.filter(([path]) => path.startsWith(`${folder}/`)))
    for (const { question, files } of questions) {
      expect(Object.keys(sources)).toEqual(expect.arrayContaining(files))
      for (const file of files)
        expect(question).not.toMatch(new RegExp(`\\b${/([^/]+)\.\w+$/.exec(file)[1]}\\b`))
    }

    // An import drops the folder that holds everything, which must not be that of the sources.
    await latch.start(
      Object.fromEntries(Object.entries(sources).map(([path, it]) => [`project/${path}`, it])),
    )
    await latch.chooseMode('Ask')
    for (const withNames of [false, true]) {
      const places = await placesOf(questions, withNames, { latch, model })
      const share = (top) => (100 * places.filter((place) => place <= top).length) / places.length
      const what = `${name}, ${withNames ? 'with guessed names' : 'question alone'}`
      report(`${what}: top five`, share(5), '%', heldOut ? 'held out; target 85' : 'tuned on')
      report(`${what}: first`, share(1), '%')
    }
  })
}

/** For each question, the place of the first right file among the matches. */
async function placesOf(questions, withNames, { latch, model }) {
  const places = []
  for (let at = 0; at < questions.length; at += 4) {
    // A few to a chat, so that no result is compacted away.
    const batch = questions.slice(at, at + 4)
    if (model.requests.length > 0) await latch.button('New chat').click()
    const calls = batch.map(({ question, names }) =>
      call('search_code', { query: question, names: withNames ? names : undefined }),
    )
    await latch.chat('Go', ...calls, 'Done.')
    batch.forEach(({ files }, index) => {
      const found = Array.from(model.results()[index].matchAll(/^(\S+):\d+-\d+/gm), (match) => match[1])
      expect(found).not.toEqual([])
      places.push(found.findIndex((path) => files.includes(path)) + 1 || Infinity)
    })
  }
  return places
}

async function filesOf({ name, version, commit }) {
  if (version) return [...(await publishedFiles(`${name}@${version}`))]
  if (!commit) return Object.entries(packageFiles(name))
  return Object.entries(unzip(execFileSync('git', ['archive', '--format=zip', commit], { maxBuffer: 1e9 })))
}
