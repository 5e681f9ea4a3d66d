import { expect, test } from 'vitest'
import { MODE_NAMES, MODES, widestMode } from '../modes/table'
import { runMode } from './automation-mode'

const CARDS = new Set(['plan', 'report'])

test('a run can do nothing that the accepted mode or the one on screen cannot', () => {
  for (const accepted of MODE_NAMES) {
    for (const onScreen of [...MODE_NAMES, 'auto']) {
      const { mode, quick } = runMode(accepted, onScreen)
      const effects = quick ? [] : MODES[mode].allows.filter((kind) => !CARDS.has(kind))
      for (const bound of [accepted, widestMode(onScreen)])
        expect(MODES[bound].allows).toEqual(expect.arrayContaining(effects))
    }
  }
})

test('Auto counts as Build, and a narrower automation keeps its own mode', () => {
  expect(runMode('agent', 'auto')).toEqual({ mode: 'build' })
  expect(runMode('assess', 'agent')).toEqual({ mode: 'assess' })
  expect(runMode('ask', 'ask')).toEqual({ mode: 'ask' })
})
