import { For, Show } from 'solid-js'
import { endpointOf, type Route } from '../../protocol/git-settings'
import { Field } from '../kit/Field'
import type { HostDraft } from './host-draft'

export const ROUTES: Record<Route['via'], { label: string; hint: string }> = {
  direct: { label: 'Directly', hint: 'For a server that accepts requests from web pages, such as Gitea.' },
  github: {
    label: "Through GitHub's API",
    hint: 'No proxy is needed. Each commit and private file costs a request, so keep the history short.',
  },
  proxy: {
    label: 'Through my proxy',
    hint: 'GitLab and Bitbucket need one. Run your own, since it sees the code and the token.',
  },
}

/** Shown once the draft has an address. */
export function HostFields(props: { draft: HostDraft }) {
  const route = () => props.draft.access().route
  const proxy = () => {
    const chosen = route()
    return chosen.via === 'proxy' ? chosen.proxy : ''
  }
  function destination(url: URL): string {
    const endpoint = URL.parse(endpointOf(url, route()))?.host ?? 'your proxy'
    return route().via === 'proxy' ? `${endpoint}, which passes it on to ${url.host}` : `${endpoint} alone`
  }

  return (
    <Show when={props.draft.url()}>
      {(url) => (
        <>
          <Field label="Connect" hint={ROUTES[route().via].hint}>
            <select
              value={route().via}
              onChange={({ currentTarget }) => {
                const via = currentTarget.value as Route['via']
                props.draft.change({ route: via === 'proxy' ? { via, proxy: '' } : { via } })
              }}
            >
              <For each={Object.entries(ROUTES)}>
                {([via, { label }]) => <option value={via}>{label}</option>}
              </For>
            </select>
          </Field>
          <Show when={route().via === 'proxy'}>
            <Field label="Proxy address" hint="npx @isomorphic-git/cors-proxy run starts one on port 9999.">
              <input
                type="url"
                required
                placeholder="http://localhost:9999"
                value={proxy()}
                onInput={({ currentTarget }) =>
                  props.draft.change({ route: { via: 'proxy', proxy: currentTarget.value.trim() } })
                }
              />
            </Field>
          </Show>
          <Field
            label="Token"
            hint={`For a private repository, and for pushing. It is sent to ${destination(url())}. The agent never sees it.`}
          >
            <input
              type="password"
              autocomplete="off"
              placeholder="Optional"
              value={props.draft.access().token ?? ''}
              onInput={({ currentTarget }) =>
                props.draft.change({ token: currentTarget.value.trim() || undefined })
              }
            />
          </Field>
        </>
      )}
    </Show>
  )
}
