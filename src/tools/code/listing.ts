const MAX_LINES = 200

export function listing(lines: readonly string[], whenEmpty: string): string {
  const rest = lines.length > MAX_LINES ? [`… and ${lines.length - MAX_LINES} more`] : []
  return [...lines.slice(0, MAX_LINES), ...rest].join('\n') || whenEmpty
}
