import TriangleAlert from '@lucide/solid/icons/triangle-exclamation-point'
import type { ComponentProps } from '@solidjs/web'
import { createEffect, Errored, Loading, omit } from 'solid-js'
import { messageOf } from '../../fs/text'
import { Button } from './Button'
import { Empty } from './Empty'
import styles from './Panel.module.css'

/** A flex column that says so while its lazy child loads, and that fails without taking the page with it. */
export function Panel(props: ComponentProps<'div'> & { name: string }) {
  const rest = omit(props, 'name', 'class', 'children')
  return (
    <div class={[styles.panel, props.class]} {...rest}>
      <Errored fallback={(error, reset) => <Failure name={props.name} error={error()} onRetry={reset} />}>
        <Loading>{props.children}</Loading>
      </Errored>
    </div>
  )
}

function Failure(props: { name: string; error: unknown; onRetry(): void }) {
  createEffect(
    () => props.error,
    (error) => console.error(error),
  )
  return (
    <Empty
      icon={TriangleAlert}
      title={`${props.name} stopped working`}
      action={<Button onClick={() => props.onRetry()}>Try again</Button>}
    >
      <p>{messageOf(props.error)}</p>
      <p>If it happens again, reload the page.</p>
    </Empty>
  )
}
