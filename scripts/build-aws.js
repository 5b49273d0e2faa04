// After build.js: writes the CDK app, and beside it a folder for each Lambda function with all that it loads.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundle, dist } from './bundle.js';

const outdir = resolve(process.argv[2] ?? join(dist, 'aws'));
const agent = join(outdir, 'agent');
const api = join(outdir, 'api');

for (const folder of [agent, api]) rmSync(folder, { recursive: true, force: true });
await Promise.all([
  bundle({ entryPoints: { app: 'infra/app.ts' }, outdir, packages: 'external' }),
  bundle({ entryPoints: { index: 'functions/agent/lambda.ts' }, outdir: agent, minify: true, keepNames: true }),
  bundle({ entryPoints: { index: 'functions/api/lambda.ts' }, outdir: api, minify: true, keepNames: true }),
]);
for (const name of ['worker.js', 'prism.wasm', 'ruby'])
  cpSync(join(dist, name), join(agent, name), { recursive: true });
for (const folder of [agent, api]) writeFileSync(join(folder, 'package.json'), '{ "type": "module" }\n');
