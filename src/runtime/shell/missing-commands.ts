/** What just-bash says of python, tar and the others that its browser build leaves out. */
const ADVICE_FOR_EMBEDDERS =
  /command not available in browser environments\. Exclude '\w+' from your commands or use the Node\.js bundle\./g

const ADVICE =
  'command not found. This shell runs in the browser and has no native programs. Use node instead.'

/** Commands of our own under those names would make `command -v python` say that there is one. */
export const explainMissingCommands = (output: string): string => output.replace(ADVICE_FOR_EMBEDDERS, ADVICE)
