/** For each folder of src/, the others that it may import. `app` and workers/ wire them all. */
const MAY_IMPORT = {
  modes: [],
  fs: [],
  chat: ['modes', 'fs'],
  protocol: ['modes', 'fs', 'chat'],
  storage: ['modes', 'fs', 'chat'],
  git: ['fs', 'protocol'],
  workspace: ['fs', 'git', 'storage', 'protocol'],
  code: ['fs', 'protocol'],
  runtime: ['fs', 'protocol'],
  reach: ['fs', 'protocol'],
  providers: ['fs', 'chat', 'protocol'],
  tools: ['modes', 'fs', 'chat', 'protocol'],
  agent: ['modes', 'fs', 'chat', 'tools', 'protocol'],
  turns: ['modes', 'fs', 'chat', 'storage', 'protocol'],
  ui: ['modes', 'fs', 'chat', 'protocol'],
  tour: ['modes', 'chat', 'protocol'],
  build: ['code', 'protocol'],
  templates: ['protocol'],
  cli: ['fs', 'protocol'],
}

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) => ({
      name: `imports-of-${folder}`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^(src|workers)/', pathNot: `^src/(${[folder, ...others].join('|')})/` },
    })),
    {
      name: 'only-providers-import-model-sdks',
      severity: 'error',
      from: { pathNot: '^src/providers/' },
      to: { path: 'node_modules/(openai|@anthropic-ai)/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: ['^src/.*\\.(test|fixture)\\.', '^src/templates/[^/]+/'] },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['browser', 'import', 'default'] },
  },
}
