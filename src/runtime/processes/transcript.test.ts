import { expect, test } from 'vitest'
import { Transcript } from './transcript'

test('keeps both ends, and counts what it left out', () => {
  const transcript = new Transcript(3, 4)
  for (const digit of '0123456789'.repeat(100)) transcript.add(digit)
  expect(transcript.take()).toBe('012\n[… 993 characters left out …]\n6789')
  expect(transcript.text()).toBe('')
})

test('reads as the screen would: no colours, and only the last state of a progress line', () => {
  const transcript = new Transcript(100, 100)
  transcript.add('\x1b[32mok\x1b[0m\r\n10%\r50%\x1b[1G\x1b[0Kdone\n')
  expect(transcript.text()).toBe('ok\ndone\n')
})
