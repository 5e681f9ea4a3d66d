export { gitEffects } from '../../protocol/git-command-line'
