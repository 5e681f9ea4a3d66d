import { For, Loading, type Component } from 'solid-js'
import { useProject, type Contribution } from '../project-context'

/** What the features add at one place. One that is still loading holds up nothing else. */
export function Slot<Props extends object>(props: {
  of(feature: Contribution): Component<Props>[] | undefined
  with: Props
}) {
  const project = useProject()
  return (
    <For each={project.contributions().flatMap((feature) => props.of(feature) ?? [])}>
      {(Added) => (
        <Loading>
          <Added {...props.with} />
        </Loading>
      )}
    </For>
  )
}
