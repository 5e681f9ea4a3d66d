import { installPackage } from './install-package'
import { readOutput } from './read-output'
import { runTests } from './run-tests'
import { shell } from './shell'

export const tools = [shell, readOutput, runTests, installPackage]
