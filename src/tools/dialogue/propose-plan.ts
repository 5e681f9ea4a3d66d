import * as z from 'zod'
import { planFiles, type Plan } from '../../chat/plan'
import { plural } from '../../fs/text'
import { resolvePath } from '../files/locate'
import { defineTool } from '../tool'

/** Models often write a list of one as a plain string. */
const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()))

export const proposePlan = defineTool({
  name: 'propose_plan',
  description:
    'Show the user your plan as a card, and end the turn. If they build it, only the listed files and checks are approved, so list them all.',
  input: z.object({
    title: z.string().min(1),
    summary: z.string().describe('What will change, and why this way'),
    steps: z
      .array(
        z.object({
          title: z.string().min(1),
          detail: z.string().default('').describe('Enough to build the step without this chat'),
          files: texts.default([]).describe('Exact paths to create, change or delete; no globs or folders'),
        }),
      )
      .min(1)
      .max(100),
    risks: texts.default([]),
    checks: texts.default([]).describe('Exact commands that will verify the result'),
  }),
  needs: 'plan',
  async run(args, context) {
    const tree = await context.tree()
    const steps = args.steps.map((step) => ({
      ...step,
      files: step.files.map((it) => resolvePath(tree, it)),
    }))
    const plan: Plan = { ...args, steps }
    const basis = Object.fromEntries(planFiles(plan).map((path) => [path, tree.get(path)?.hash ?? null]))
    return {
      text: 'The plan is on screen. Nothing is built unless the user chooses Build this plan.',
      summary: plural(steps.length, 'step'),
      card: { kind: 'plan', plan, basis },
      endsTurn: true,
    }
  },
})
