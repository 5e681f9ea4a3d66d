/** The browser builds of React and Solid, so that a project can run before anything is installed. */
const files = import.meta.glob<string>(
  [
    '/node_modules/{react,react-dom,scheduler,solid-js,@solidjs/signals,@solidjs/web}/package.json',
    '/node_modules/react/{index,jsx-runtime,jsx-dev-runtime}.js',
    '/node_modules/react/cjs/react{,-jsx-runtime,-jsx-dev-runtime}.{development,production}.js',
    '/node_modules/react-dom/{index,client}.js',
    '/node_modules/react-dom/cjs/react-dom{,-client}.{development,production}.js',
    '/node_modules/scheduler/{index,cjs/scheduler.development,cjs/scheduler.production}.js',
    '/node_modules/solid-js/dist/{solid,solid.store,solid.dev,internal}.js',
    '/node_modules/@solidjs/signals/dist/{dev,dev-shared,prod/**/*}.js',
    '/node_modules/@solidjs/web/dist/web{,.dev}.js',
  ],
  { query: '?raw', import: 'default', exhaustive: true },
)

/** By the path that each would have if it were installed. */
export const SHIPPED = new Map(Object.entries(files).map(([path, read]) => [path.slice(1), read]))
