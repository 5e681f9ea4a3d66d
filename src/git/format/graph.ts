import type { Commit } from '../objects'

/** The lines of `git log --graph`, for commits that come children first. */
export class Graph {
  /** The commit that each column is waiting for. */
  private lanes: string[] = []

  draw({ id, parent }: Pick<Commit, 'id' | 'parent'>, text: string): string {
    if (!this.lanes.includes(id)) this.lanes.push(id)
    const column = this.lanes.indexOf(id)
    const rows = [this.lanes.map((_, lane) => (lane === column ? '*' : '|')).join(' ')]
    const width = 2 * (this.lanes.length + Math.max(0, parent.length - 1))
    const straight = (count: number) => '| '.repeat(count)
    const after = this.lanes.length - column - 1
    if (parent.length > 1) rows.push(`${straight(column)}|${'\\ '.repeat(after + parent.length - 1)}`)
    if (parent.length === 0 && after > 0) rows.push(`${straight(column)} ${'/ '.repeat(after)}`)
    this.lanes.splice(column, 1, ...parent)

    // Two columns that wait for the same commit become one.
    for (let lane = this.lanes.length - 1; lane > 0; lane--) {
      const first = this.lanes.indexOf(this.lanes[lane]!)
      if (first === lane) continue
      rows.push(`${straight(first)}${'|_'.repeat(lane - first - 1)}|${'/ '.repeat(this.lanes.length - lane)}`)
      this.lanes.splice(lane, 1)
    }
    const lines = text.replace(/\n$/, '').split('\n')
    return Array.from(
      { length: Math.max(rows.length, lines.length) },
      (_, row) => `${(rows[row] ?? straight(this.lanes.length)).padEnd(width)}${lines[row] ?? ''}\n`,
    ).join('')
  }
}
