// Races `stringless serve` against Puppet Server on the reference fleet. Arguments go to the race, as in
// `npm run bench -- --warm-up 3 --rounds 3`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyFleet, shared } from './reference.js';
import { freePort, startProcess, startServer } from './servers.js';

/** Gives the port, the public modules that the server uses, and a way to stop it. */
async function startPuppetServer(environments) {
  const port = await freePort();
  const { closed, line } = await startProcess(join(shared, 'reference/puppetserver'), [environments, port]);
  const { pid, state } = JSON.parse(line);
  const [, modules] = /^basemodulepath = (.*)$/m.exec(readFileSync(join(state, 'conf/puppet.conf'), 'utf8'));
  async function stop() {
    if (existsSync(`/proc/${pid}`)) process.kill(pid);
    await closed;
  }
  return { port, modules, stop };
}

// A signal ends the race, and this process stays to clean up.
const stopped = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopped.abort());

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
    signal: stopped.signal,
  });
  process.exitCode = (await once(race, 'close'))[0] ?? 1;
} catch (error) {
  if (!stopped.signal.aborted) throw error;
  process.exitCode = 1;
} finally {
  await Promise.all([baseline?.stop(), ours?.stop()]);
  rmSync(scratch, { recursive: true, force: true });
}
