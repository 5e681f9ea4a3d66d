import * as z from 'zod'
import type { ChecklistItem } from '../../chat/card'
import { livePlan } from '../../chat/plan'
import { defineTool } from '../tool'

export const todo = defineTool({
  name: 'todo',
  description:
    'Keep a checklist that the user sees, for work of three steps or more. Set items once, then pass done as you go. When building a plan, its steps are the items: pass only done.',
  input: z.object({
    items: z.array(z.string()).max(100).optional(),
    done: z.array(z.int().min(1)).optional().describe('Finished items, from 1'),
  }),
  needs: 'checklist',
  async run({ items: texts, done = [] }, { entries }) {
    const plan = livePlan(entries())
    if (plan && !texts) {
      const items = plan.plan.steps.map((step, index) => ({ text: step.title, done: plan.done.has(index) }))
      return { ...progress(tick(items, done)), card: { kind: 'steps-done', steps: done } }
    }
    const cards = entries().map((entry) => (entry.type === 'result' ? entry.card : undefined))
    const list =
      texts?.map((text) => ({ text, done: false })) ?? cards.findLast((it) => it?.kind === 'checklist')?.items
    if (!list) throw new Error('There is no checklist yet. Pass items to start one.')
    const items = tick(list, done)
    return { ...progress(items), card: { kind: 'checklist', items } }
  },
})

function tick(items: ChecklistItem[], done: number[]): ChecklistItem[] {
  const unknown = done.find((number) => number > items.length)
  if (unknown) throw new Error(`There is no item ${unknown}: the list has ${items.length}.`)
  return items.map((item, index) => ({ ...item, done: item.done || done.includes(index + 1) }))
}

function progress(items: ChecklistItem[]): { text: string; summary: string } {
  const next = items.findIndex((item) => !item.done)
  const summary = `${items.filter((item) => item.done).length} of ${items.length} done`
  return {
    summary,
    text: next === -1 ? `${summary}.` : `${summary}. Next: ${next + 1}. ${items[next]!.text}`,
  }
}
