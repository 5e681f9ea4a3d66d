// To install from a git URL, npm clones into its cache and runs `npm install` there. It passes `--global` on to
// that command, which then installs no build tools, and links the clone in the place where the package is to go.
import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

const here = realpathSync('.')

if (process.env.npm_config_global === 'true' && here.includes('_cacache')) {
  const target = join(execSync('npm root', { encoding: 'utf8' }).trim(), process.env.npm_package_name)
  if (existsSync(target) && realpathSync(target) === here) {
    unlinkSync(target)
    mkdirSync(target)
  }
  if (!existsSync('node_modules'))
    execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' })
}
