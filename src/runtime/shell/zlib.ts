// The part of `node:zlib` that just-bash's gzip commands import. vite.config.ts points the name here.
export { gunzipSync, gzipSync } from 'fflate'

export const constants = { Z_BEST_SPEED: 1, Z_DEFAULT_COMPRESSION: 6, Z_BEST_COMPRESSION: 9 }
