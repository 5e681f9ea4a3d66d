export type Route = 'ask' | 'plan' | 'build'

/** People say what they want before or after what they paste, so the middle of a long message is skipped. */
const END_LENGTH = 1000

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`
const pattern = (...choices: string[]): RegExp => new RegExp(choices.join('|'))

const CHANGE = anyOf(`
  add adjust apply build bump change clean commit convert correct create delete deploy disable do document
  drop edit enable execute extract fix format generate get_rid go_ahead handle hide implement improve inline
  install make merge migrate move optimi[sz]e patch port proceed put redo refactor remove rename repair replace
  resolve restore revert rewrite run set simplify solve sort split swap switch take_care translate try tweak
  undo update upgrade use wire wrap write`)
const EXPLAIN = anyOf(`
  explain describe summari[sz]e clarify compare review analy[sz]e trace tldr tl;dr overview summary thoughts
  (?:tell|show|remind|teach|walk|talk)_(?:me|us) let_me_know help_me_(?:understand|see|find) differences? pros_and_cons
  give_me_(?:an?|the|your)_(?:\\w+_)?(?:overview|summary|rundown|explanation|tour|list|opinion|example)
  (?:find|list)_(?:all|every|the|out|where|what|which|me) (?:check|see|verify|confirm)_(?:if|whether) any_(?:idea|clue)s?`)
const AUXILIARY = anyOf(`
  (?:is|are|was|were|does|did|has|should|would|could)(?:nt)? am can cant will wont
  (?:do|dont|have)_(?:i|we|you|they|these|those)`)
const FILLER = anyOf(`
  ok okay so hey hi hello hmm+ um+ well wait and but also now then first next please pls plz just actually btw
  quick_question question thanks great cool yes yeah no sorry maybe lets kindly quickly briefly`)
const POLITELY = anyOf(`
  (?:can|could|would|will)_(?:you|u)(?:_mind)? id?_(?:want|need|like|would_like)_(?:you_)?to
  is_it_possible_for_you_to why_(?:dont_(?:you|we)|not)`)

/** Typing slips in the few words that decide a route. */
const SLIPS = new Map(
  Object.entries({
    what: ['wat', 'waht', 'wht'],
    which: ['wich', 'whcih'],
    where: ['wehre', 'wher'],
    how: ['hwo'],
    why: ['wy', 'whi'],
    plan: ['paln', 'plna'],
    explain: ['expalin', 'explian'],
  }).flatMap(([word, slips]) => slips.map((slip) => [slip, word] as const)),
)

const LEAD_IN = new RegExp(`^(?:${FILLER}\\b\\W*)+`)
const REQUEST = new RegExp(`^${POLITELY} (?:${FILLER} )*`)
const CLAUSE_END = /(?<=[.?!;:,])\s+|\n| - | (?=(?:and|then|but) )/

const PLAN_NOUN = `${anyOf('plan roadmap strategy approach proposal design architecture steps')}\\b`
const WANTS_PLAN = pattern(
  `^(?:help me )?(?:re)?plan\\b(?! (?:is|looks|sounds|page|card))`,
  `^${anyOf('outline (?:map|sketch|scope|lay|spec)_out think_through propose')}\\b`,
  `\\b${anyOf('make create write draft prepare need want give_me come_up_with put_together suggest work_out')}(?: up)? (?:me )?(?:an? |the )?(?:[\\w-]+ ){0,3}(?:plan|roadmap|strategy|proposal)(?:\\W*$| (?:for|to|of|on|first|before|that|how)\\b)`,
  `^${anyOf('revise update change adjust redo rework')} (?:the|your|that|this) plan(?:\\W*$| (?:to|so|with|and)\\b)`,
  `^(?:design|sketch) (?:an? |the )?${PLAN_NOUN}`,
  `^break .*\\b(?:down|into (?:\\w+ )?(?:steps|phases|tasks|milestones))\\b`,
  `^how (?:would (?:you|we)|should (?:we|i) ${anyOf('approach structure go_about tackle design architect organi[sz]e')})\\b`,
  `^what(?:s| is| would be) (?:the|your|our) (?:plan(?:\\W*$| (?:for|to|here)\\b)|best way to (?:approach|tackle))`,
  `^what (?:steps|would it take)\\b`,
)
const FORBIDS_CHANGE = pattern(
  `\\b(?:dont|do not|without) (?:chang|edit|touch|modify|writ|fix)\\w* (?:anything|(?:any |the |my )?(?:code|files?)\\b(?! (?:in|under|outside|that)))(?! else)`,
  `\\bno (?:edits|changes|code changes)\\b(?! to)`,
  `\\b(?:just|only) (?:tell me|explain|answer|asking|curious|want to know)\\b`,
)
const ORDER = pattern(
  `^(?!${AUXILIARY}\\b)${CHANGE}\\b(?! (?:is|was|fails|failed|sense|of)\\b)`,
  `^(?:can|could|shall) we ${CHANGE}\\b`,
  `^(?:how|what) about (?:we |\\w+ing\\b)`,
)
const WANTS_ANSWER = pattern(
  `^${EXPLAIN}\\b`,
  `^(?:why|how|who|which|what)s?\\b(?! (?:i|we) (?:want|need))`,
  `^(?:when|where)(?:s| ${AUXILIARY}| do| in| exactly)\\b`,
  `^${AUXILIARY} (?!be\\b|not\\b)`,
  `\\b(?:curious|wonder(?:ing)?|confused|(?:dont|do not) (?:understand|get (?:why|how|what))|not sure (?:what|why|how|if)|(?:want|like) to (?:know|understand))\\b`,
)

/** Picks the mode for a message sent in Auto. It never picks Agent. */
export function route(text: string): Route {
  const prose = proseOf(text)
  const clauses = prose.split(CLAUSE_END).map((clause) => clause.trim().replace(LEAD_IN, ''))
  const cores = clauses.map((clause) => clause.replace(REQUEST, ''))
  if (cores.some((core) => WANTS_PLAN.test(core))) return 'plan'
  if (FORBIDS_CHANGE.test(prose)) return 'ask'

  const wantsAnswer = cores.some((core) => WANTS_ANSWER.test(core) && !ORDER.test(core))
  if (cores.some((core, index) => ORDER.test(core) && !continuesQuestion(clauses, index, prose)))
    return 'build'
  if (wantsAnswer) return 'ask'
  // "Would you mind …?" is a request, whatever its verb.
  return clauses.some((clause) => /[?？؟]$/.test(clause) && !REQUEST.test(clause)) ? 'ask' : 'build'
}

/** In "how do I build and run this?", "run this" is no order. */
function continuesQuestion(clauses: string[], index: number, prose: string): boolean {
  const before = clauses[index - 1] ?? ''
  return (
    /\bhow (?:to|do|does|can)\b[^.?!,;]*$/.test(before) && prose.includes(`${before} and ${clauses[index]}`)
  )
}

/** What the person wrote, without the code and quotations that they pasted. */
function proseOf(text: string): string {
  const ends =
    text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)}\n${text.slice(-END_LENGTH)}` : text
  return ends
    .toLowerCase()
    .replace(/```[^]*?(?:```|$)/g, '\n')
    .replace(/^(?:>| {2}|\t).*/gm, '')
    .replace(/`[^`\n]*`|"[^"\n]*"/g, 'it')
    .replace(/['’]/g, '')
    .replace(/[a-z]+/g, (word) => SLIPS.get(word) ?? word)
}
