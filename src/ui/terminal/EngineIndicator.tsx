import Cpu from '@lucide/solid/icons/cpu'
import type { EngineStatus } from '../../protocol/shell'
import { Button } from '../kit/Button'

export function describeEngine(status: EngineStatus): string {
  if (status.state === 'embedded') return `Embedded engine · ${status.why}`
  return {
    untried: 'Engine: starts on first use',
    booting: 'Starting WebContainer…',
    webcontainer: 'WebContainer · real Node, open network',
  }[status.state]
}

export function EngineIndicator(props: { status: EngineStatus; onClick(): void }) {
  return (
    <Button variant="ghost" icon={Cpu} title="Where node and npm run" onClick={() => props.onClick()}>
      <span class="truncate" data-essential={props.status.state === 'webcontainer'}>
        {describeEngine(props.status)}
      </span>
    </Button>
  )
}
