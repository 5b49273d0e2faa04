// Runs the contract tests against moto, an independent imitation of AWS, on loopback. It is installed from
// conda-forge with micromamba, into $STRINGLESS_MOTO or a temporary folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from './bundle.js';
import { freePort } from './servers.js';

const prefix = process.env.STRINGLESS_MOTO ?? join(tmpdir(), 'stringless-moto');
const program = join(prefix, 'bin/moto_server');

if (!existsSync(program)) {
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'moto',
    'flask',
    'flask-cors',
  ];
  if (spawnSync('micromamba', args, { stdio: 'inherit' }).status !== 0) {
    console.error('Could not install moto. This needs micromamba, or a moto in the folder that STRINGLESS_MOTO names.');
    process.exit(1);
  }
}

const tests = readdirSync(join(root, 'test'), { recursive: true })
  .map((name) => join('test', name))
  .filter((path) => path.endsWith('.test.ts') && readFileSync(join(root, path), 'utf8').includes('/moto.ts'));

const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const env = { ...process.env, AWS_EC2_METADATA_DISABLED: 'true', STRINGLESS_MOTO_URL: url };
const moto = spawn(program, ['--host', '127.0.0.1', '--port', port], { env, stdio: 'ignore' });
try {
  const deadline = Date.now() + 120_000;
  while (!(await fetch(`${url}/moto-api/data.json`).catch(() => undefined))) {
    if (moto.exitCode !== null || Date.now() > deadline) throw new Error(`${program} did not start`);
    await setTimeout(250);
  }
  const jest = spawn('npm', ['run', '-s', 'jest', '--', ...process.argv.slice(2), ...tests], {
    cwd: root,
    env,
    stdio: 'inherit',
  });
  process.exitCode = (await once(jest, 'close'))[0] ?? 1;
} finally {
  moto.kill();
}
