import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const dist = join(root, 'dist');

/** Runs esbuild, which prints its own errors. */
export async function bundle(options) {
  try {
    return await build({
      absWorkingDir: root,
      outdir: dist,
      bundle: true,
      platform: 'node',
      target: 'node20',
      format: 'esm',
      mainFields: ['module', 'main'],
      metafile: true,
      logLevel: 'warning',
      // CommonJS packages call require() for Node's own modules.
      banner: { js: "import { createRequire as _cr } from 'node:module'; const require = _cr(import.meta.url);" },
      ...options,
    });
  } catch (error) {
    if (!error.errors) throw error;
    process.exit(1);
  }
}
