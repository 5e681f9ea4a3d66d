// The allow list of commands that only read, as just-bash implements them.

/** No argument makes one of these write or run anything. */
const HARMLESS = new Set(
  `: true false echo pwd cd ls tree du stat file readlink basename dirname which whoami hostname printenv
   cat head tail tac nl wc cut paste join comm tr rev fold expand unexpand column uniq strings od diff
   grep egrep fgrep jq seq expr sleep base64 md5sum sha1sum sha256sum zcat`.split(/\s+/),
)

const FIND_TESTS =
  /^-(i?name|i?path|i?regex|type|maxdepth|mindepth|size|empty|perm|newer|mtime|depth|not|a|and|o|or|prune|print|print0|printf|\d+[kMGc]?)$/

const SED_ADDRESS = String.raw`(\d+(~\d+)?|\$|/([^/\\[]|\\.|\[[^/\]\\]+\])*/)`
const SED_SUBSTITUTION = String.raw`s(?<d>[/|#,:])(((?!\k<d>)[^\\\n[]|\\.|\[((?!\k<d>)[^\]\\\n])+\])*\k<d>){2}[gip\d]*`
const SED_SCRIPT = new RegExp(
  String.raw`^( *(${SED_ADDRESS}(,(${SED_ADDRESS}|\+\d+))?)? *!?([pdq=]|${SED_SUBSTITUTION}) *(;|$))+$`,
)

const isFlag = (arg: string): boolean => arg.startsWith('-') && arg !== '-'

const flagsAre = (allowed: RegExp) => (args: string[]) => args.filter(isFlag).every((it) => allowed.test(it))

/** These can write or run something, so every argument must be known. */
const GUARDED = new Map<string, (args: string[]) => boolean>(
  Object.entries({
    find: flagsAre(FIND_TESTS),
    sort: flagsAre(/^-[bdfhMnrsuV]*(k[\d,.a-z]*|t.?)?$|^--(reverse|unique|numeric-sort|ignore-case)$/),
    rg: (args) => !args.some((arg) => arg.startsWith('--pre')),
    date: flagsAre(/^-[uIRd]$/),
    printf: ([format = '']) => !isFlag(format),
    // A name with a subscript is arithmetic, which can hold a command.
    test: (args) => !args.some((arg) => arg.includes('[')),
    '[': (args) => !args.some((arg) => arg.includes('[')),
    sed: sedOnlyPrints,
    awk: (args) =>
      flagsAre(/^-(F.*|v)$/)(args) &&
      !args.some((arg) => /system|getline|print.*>|\|/s.test(arg.replaceAll('||', ''))),
    xargs: (args) => HARMLESS.has(args.find((arg) => !/^(-[0r]|-n\d*|\d+)$/.test(arg)) ?? 'echo'),
  }),
)

function sedOnlyPrints(args: string[]): boolean {
  const scripts = args.includes('-e')
    ? args.filter((_, index) => args[index - 1] === '-e')
    : args.filter((arg) => !isFlag(arg)).slice(0, 1)
  // Which word is the script must not depend on how sed orders them.
  const firstPlain = args.findIndex((arg) => !isFlag(arg))
  const isPlainOrder = !args.includes('-e') || args[firstPlain - 1] === '-e'
  return isPlainOrder && flagsAre(/^-([nEr]+|e)$/)(args) && scripts.every((script) => SED_SCRIPT.test(script))
}

/** An argument is undefined if only running the command would tell what it is. */
export function onlyReads(name: string, args: (string | undefined)[]): boolean {
  if (HARMLESS.has(name)) return true
  return args.every((arg) => arg !== undefined) && (GUARDED.get(name)?.(args) ?? false)
}
