export { allocate } from './allocate.js'
export { formatMoney, parseMoney, type Cents } from './money.js'
export { balances, settle, type Expense, type Payment } from './settle.js'
