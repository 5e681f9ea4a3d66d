/** The npm registry of the machine that built the app, with a final slash and no credentials. */
declare const __REGISTRY_URL__: string
