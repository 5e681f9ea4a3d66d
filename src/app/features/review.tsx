import { Show } from 'solid-js'
import { RewindBanner, RewindMenu } from '../../ui/review/Rewind'
import { TurnActions } from '../../ui/review/TurnActions'
import type { Feature } from '../feature'

const review: Feature = (_, { workspace: { replay } }) => ({
  receipt: [
    (props) => (
      <Show when={props.end.receipt.length > 0}>
        <TurnActions end={props.end} replay={replay} />
      </Show>
    ),
  ],
  messageActions: [(props) => <RewindMenu message={props.message} replay={replay} />],
  chatBanner: [() => <RewindBanner replay={replay} />],
})

export default review
