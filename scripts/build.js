// Writes dist/: the command (cli.js and its chunks), the compiler's thread (worker.js), and what that thread loads.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle, dist, root } from './bundle.js';

const [{ metafile }] = await Promise.all([
  // A chunk for each command, so that `compile` loads nothing of AWS.
  bundle({ entryPoints: { cli: 'cli/main.ts' }, splitting: true, chunkNames: 'cli-[hash]', packages: 'external' }),
  bundle({ entryPoints: { worker: 'shared/worker/main.ts' } }),
]);
for (const name of readdirSync(dist)) {
  if (name.startsWith('cli-') && !metafile.outputs[`dist/${name}`]) rmSync(join(dist, name));
}
copyFileSync(fileURLToPath(new URL('prism.wasm', import.meta.resolve('@ruby/prism'))), join(dist, 'prism.wasm'));

const buildRuby = join(root, 'scripts/build-ruby.js');
if (existsSync(buildRuby)) {
  process.exitCode = spawnSync(process.execPath, [buildRuby], { cwd: root, stdio: 'inherit' }).status ?? 1;
}
