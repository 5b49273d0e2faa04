// Races `stringless serve` against Puppet Server on the reference fleet. Arguments go to the race, as in
// `npm run bench -- --warm-up 3 --rounds 3`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { copyFleet, shared } from './reference.js';
import { startProcess, startServer } from './servers.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Gives the port, the public modules that the server uses, and a way to stop it. */
async function startPuppetServer(environments) {
  const port = await freePort();
  const { closed, line } = await startProcess(join(shared, 'reference/puppetserver'), [environments, port]);
  const { pid, state } = JSON.parse(line);
  const [, modules] = /^basemodulepath = (.*)$/m.exec(readFileSync(join(state, 'conf/puppet.conf'), 'utf8'));
  let running = true;
  void closed.then(() => (running = false));
  async function stop() {
    if (running) process.kill(pid);
    await closed;
  }
  return { port, modules, stop };
}

// Ctrl-C reaches the children too, and this process stays to clean up after them.
process.on('SIGINT', () => (process.exitCode = 130));

const { scratch, environments } = copyFleet();
let baseline, ours;
try {
  console.log('Starting Puppet Server');
  baseline = await startPuppetServer(environments);
  console.log('Starting Stringless');
  const code = ['--environments', environments, '--basemodulepath', baseline.modules];
  ours = await startServer([...code, '--state', join(scratch, 'state'), '--autosign']);
  console.log('Racing');
  const race = spawn(join(shared, 'fleet/race'), [baseline.port, String(ours.port), ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
  process.exitCode = (await once(race, 'close'))[0] ?? 1;
} finally {
  await Promise.all([baseline?.stop(), ours?.stop()]);
  rmSync(scratch, { recursive: true, force: true });
}
