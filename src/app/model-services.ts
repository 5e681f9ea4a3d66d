import { messageOf } from '../fs/text'
import type { ModelServices } from '../protocol/model-services'
import { apiKeysSetting, originOf } from '../protocol/model-settings'
import { suggestModels, testConnection } from '../providers/diagnose'
import { beginSignIn, redeemCode } from '../providers/openrouter'
import { toast } from '../ui/kit/toast'
import { newDraft, proposeDraft } from '../ui/models/draft'
import type { Platform } from './feature'

/** In the tab's own storage, for the time that the user is away at OpenRouter. */
const PENDING = 'latch-sign-in'

interface Pending {
  baseUrl: string
  verifier: string
  project: string | undefined
}

export function modelServices(platform: Platform, project: string | undefined): ModelServices {
  return {
    list(config, signal) {
      platform.contacted(config.baseUrl, 'List of models')
      return suggestModels(config, signal)
    },
    test(config, signal) {
      platform.contacted(config.baseUrl, 'Connection test')
      return testConnection(config, signal)
    },
    async signIn(baseUrl) {
      const { url, verifier } = await beginSignIn(baseUrl, location.origin + location.pathname)
      sessionStorage.setItem(PENDING, JSON.stringify({ baseUrl, verifier, project } satisfies Pending))
      platform.contacted(url, 'Sign-in')
      location.assign(url)
    },
  }
}

/** A code counts only in the tab that asked for it, and only once. */
export async function finishSignIn(platform: Platform, code: string): Promise<void> {
  const stored = sessionStorage.getItem(PENDING)
  if (!stored) return
  sessionStorage.removeItem(PENDING)
  history.replaceState(history.state, '', location.pathname + location.hash)
  const { baseUrl, verifier, project } = JSON.parse(stored) as Pending
  const { app } = platform
  if (project) app.navigate(project)
  try {
    platform.contacted(baseUrl, 'Sign-in')
    const key = await redeemCode(baseUrl, code, verifier)
    await app.settings.set(apiKeysSetting, { ...app.settings.get(apiKeysSetting), [originOf(baseUrl)]: key })
    toast('Signed in to OpenRouter. Now choose a model.')
  } catch (error) {
    toast(`The sign-in failed. ${messageOf(error)} Try again, or paste a key.`, { tone: 'danger' })
  }
  proposeDraft(newDraft('openrouter', baseUrl))
  app.showSettings('model')
}
