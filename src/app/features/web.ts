import { lazy } from 'solid-js'
import { searchServiceSetting } from '../../protocol/web'
import type { TurnScope } from '../../protocol/turn'
import type { Feature } from '../feature'

const WebSettings = lazy(() => import('../../ui/web/WebSettings'))

const web: Feature = ({ settings }, platform) => {
  const open = async (turn: TurnScope) =>
    (await import('../../reach/web/services')).webServices(turn, {
      settings,
      startWorker: () => new Worker(new URL('../../../workers/web.ts', import.meta.url), { type: 'module' }),
      contacted: (url, purpose) => platform.contacted(url, purpose),
    })
  return {
    services: {
      web: { open, isOffered: () => navigator.onLine },
      'web-search': { open, isOffered: () => navigator.onLine && !!settings.get(searchServiceSetting) },
    },
    settings: [{ id: 'web', title: 'Web', order: 21, component: WebSettings }],
  }
}

export default web
