/** All that sets one provider apart from the others. */
export interface Preset {
  id: string
  label: string
  protocol: 'chat' | 'responses' | 'messages'
  baseUrl: string
  /** Where to get a key. A provider that has this needs one. */
  keysUrl?: string
  /** Its id in the price table. */
  pricedAs?: string
  /** For a server that runs on the user's own machine. `ORIGIN` in a fix stands for the page's origin. */
  local?: { start: string; allowOrigin: string; widenWindow: string }
  quirks?: ChatQuirks
}

/** How a Chat Completions server departs from the common form. */
export interface ChatQuirks {
  outputLimitField?: 'max_completion_tokens'
  /** Every reply in the history must have `reasoning_content`, even one that another model wrote. */
  needsReasoning?: boolean
  /** The first call of every reply in the history must have a thought signature. */
  needsSignature?: boolean
  /** Call ids are nine letters or digits, the user cannot follow a result, and unknown fields are refused. */
  isStrict?: boolean
  /** The models that cache only what is marked with `cache_control`. */
  cachesOnRequest?: RegExp
  /** Added to a request that has tools. */
  toolFields?: Record<string, unknown>
}

const CUSTOM: Preset = { id: 'custom', label: 'Custom', protocol: 'chat', baseUrl: '' }

export const PRESETS: readonly Preset[] = [
  {
    id: 'openai',
    label: 'OpenAI',
    protocol: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    keysUrl: 'https://platform.openai.com/api-keys',
    pricedAs: 'openai',
  },
  {
    id: 'anthropic',
    label: 'Anthropic',
    protocol: 'messages',
    baseUrl: 'https://api.anthropic.com/v1',
    keysUrl: 'https://platform.claude.com/settings/keys',
    pricedAs: 'anthropic',
  },
  {
    id: 'gemini',
    label: 'Gemini',
    protocol: 'chat',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keysUrl: 'https://aistudio.google.com/apikey',
    pricedAs: 'google',
    quirks: { needsSignature: true },
  },
  {
    id: 'groq',
    label: 'Groq',
    protocol: 'chat',
    baseUrl: 'https://api.groq.com/openai/v1',
    keysUrl: 'https://console.groq.com/keys',
    pricedAs: 'groq',
    quirks: { outputLimitField: 'max_completion_tokens' },
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    protocol: 'chat',
    baseUrl: 'https://api.deepseek.com',
    keysUrl: 'https://platform.deepseek.com/api_keys',
    pricedAs: 'deepseek',
    quirks: { needsReasoning: true },
  },
  {
    id: 'xai',
    label: 'xAI',
    protocol: 'chat',
    baseUrl: 'https://api.x.ai/v1',
    keysUrl: 'https://console.x.ai',
    pricedAs: 'x-ai',
  },
  {
    id: 'qwen',
    label: 'Qwen',
    protocol: 'chat',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    keysUrl: 'https://modelstudio.console.alibabacloud.com',
    quirks: { cachesOnRequest: /^qwen[\d.]*-(coder-)?(max|plus|flash)/ },
  },
  {
    id: 'glm',
    label: 'GLM',
    protocol: 'chat',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    keysUrl: 'https://z.ai/manage-apikey/apikey-list',
    pricedAs: 'zai',
    quirks: { toolFields: { tool_stream: true } },
  },
  {
    id: 'mistral',
    label: 'Mistral',
    protocol: 'chat',
    baseUrl: 'https://api.mistral.ai/v1',
    keysUrl: 'https://console.mistral.ai/api-keys',
    pricedAs: 'mistral',
    quirks: { isStrict: true },
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    protocol: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    keysUrl: 'https://openrouter.ai/settings/keys',
    pricedAs: 'openrouter',
    quirks: { cachesOnRequest: /^~?(anthropic|qwen)\// },
  },
  {
    id: 'ollama',
    label: 'Ollama',
    protocol: 'chat',
    baseUrl: 'http://localhost:11434/v1',
    local: {
      start: 'Start it with `ollama serve`.',
      allowOrigin: 'Restart Ollama with OLLAMA_ORIGINS=ORIGIN.',
      widenWindow: 'Restart Ollama with OLLAMA_CONTEXT_LENGTH=32768.',
    },
  },
  {
    id: 'lmstudio',
    label: 'LM Studio',
    protocol: 'chat',
    baseUrl: 'http://localhost:1234/v1',
    local: {
      start: 'Start it with `lms server start --cors`.',
      allowOrigin: 'Restart it with `lms server start --cors`.',
      widenWindow: 'Load the model again with `lms load --context-length 32768`.',
    },
  },
  {
    id: 'llamacpp',
    label: 'llama.cpp',
    protocol: 'chat',
    baseUrl: 'http://localhost:8080/v1',
    local: {
      start: 'Start it with `llama-server --jinja -m MODEL.gguf`.',
      allowOrigin:
        'llama-server allows any origin by default, so check its CORS options and any proxy before it.',
      widenWindow: 'Restart llama-server with `--ctx-size 32768`.',
    },
  },
  CUSTOM,
]

export const presetOf = (provider: string): Preset => PRESETS.find(({ id }) => id === provider) ?? CUSTOM
