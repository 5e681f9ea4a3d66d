import { isInNodeModules } from './path'

const SECRET_NAMES = [
  /\.env(\.[^/]+)?/,
  /[^/]+\.env/,
  /\.(envrc|netrc|pgpass|pypirc|git-credentials|dev\.vars)/,
  /id_(rsa|dsa|ecdsa|ed25519)/,
  /[^/]*\.(pem|key|p12|pfx|jks|keystore|tfvars|tfstate)/,
  /\.aws\/credentials/,
  /(credentials|secrets|service-account[^/]*)\.(json|ya?ml|toml)/,
]

const SECRET = new RegExp(`(^|/)(${SECRET_NAMES.map((name) => name.source).join('|')})$`, 'i')
const TEMPLATE = /\.(example|sample|template|dist)(\.env)?$/i

/**
 * Files that the agent cannot see until the user allows it. Templates such as `.env.example` are not, nor
 * are a package's own files, which an install must be able to replace.
 */
export const isSecretPath = (path: string): boolean =>
  SECRET.test(path) && !TEMPLATE.test(path) && !isInNodeModules(path)
