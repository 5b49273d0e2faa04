// Runs the real Puppet agent against `stringless serve`. All that it manages lies in a scratch folder.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyFleet, shared } from './reference.js';
import { startServer, STRINGLESS } from './servers.js';

const NODE = 'smoke01.example.com';
const ODD_NAME = 'a+b %41 é;#.txt';
const LARGE = randomBytes(50_000_000);

const { scratch, environments } = copyFleet();
const production = join(environments, 'production');
const [applied, state, base] = ['applied', 'state', 'modules'].map((name) => join(scratch, name));
const files = join(production, 'site-modules/profile/files');

function append(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, content);
}

function run(command, args, expectedStatus) {
  return new Promise((resolve, reject) => {
    execFile(command, args, { env: { ...process.env, FACTER_role: 'smoke' } }, (error, stdout, stderr) => {
      const status = error?.code ?? 0;
      if (status === expectedStatus) resolve(stdout);
      else reject(new Error(`${args.join(' ')}\nended with ${status}, not ${expectedStatus}:\n${stdout}${stderr}`));
    });
  });
}

const reference = (args, status = 0) => run(join(shared, 'reference/run'), args, status);
const stringless = (...args) => run(process.execPath, [STRINGLESS, ...args, '--state', state], 0);
const deploy = (name) =>
  stringless('deploy', '--environment-dir', production, '--environment', name, '--basemodulepath', base);
const read = (name) => readFileSync(join(applied, name), 'utf8');

/** The fleet's `smoke` role, with more of the file server's corners. */
function prepare() {
  // Only the modules that the role needs, since an agent runs the custom facts of all that it is given.
  const modules = join(process.env.PUPPET_REFERENCE ?? '/var/tmp/puppet8', 'opt/modules');
  mkdirSync(base);
  for (const name of ['concat', 'inifile', 'stdlib']) symlinkSync(join(modules, name), join(base, name));
  append(join(production, 'data/roles/smoke.yaml'), `profile::smoke::root: ${applied}\n`);
  append(join(files, 'large'), LARGE);
  for (const name of [ODD_NAME, 'sub/kept', 'sub/ignored.bak']) append(join(files, 'odd', name), name);
  symlinkSync('sub', join(files, 'odd/link'));
  append(
    join(production, 'manifests/sources.pp'),
    `file { '${applied}/large': source => ['puppet:///modules/profile/none', 'puppet:///modules/profile/large'] }
    file { '${applied}/managed': source => 'puppet:///modules/profile/odd', recurse => true, ignore => '*.bak' }
    file { '${applied}/followed': source => 'puppet:///modules/profile/odd', recurse => remote, links => follow }
    file { '${applied}/role': content => $trusted['extensions']['pp_role'] }
    [md5, md5lite, sha1, sha224, sha256lite, sha384, sha512].each |$type| {
      file { "${applied}/\${type}": source => 'puppet:///modules/profile/robots.txt', checksum => $type }
    }`,
  );
  append(join(scratch, 'agent/confdir/csr_attributes.yaml'), 'extension_requests:\n  pp_role: smoke\n');
}

async function check({ port, caPort }) {
  const folders = ['confdir', 'vardir', 'ssldir', 'logdir', 'rundir', 'publicdir', 'codedir'];
  const settings = [
    ...folders.map((name) => `--${name}=${join(scratch, 'agent', name)}`),
    ...[`--certname=${NODE}`, '--server=localhost', `--serverport=${port}`, `--ca_port=${caPort}`, '--keylength=2048'],
  ];
  const puppet = (args, status) => reference(['--host-network', 'puppet', ...args, ...settings], status);
  const agent = ({ changes }) => puppet(['agent', '--test'], changes ? 2 : 0);

  console.log('A new agent enrols and applies its catalog');
  await agent({ changes: true });
  assert.match(read('content.txt'), /tier: canary \(5\)\nsite: north/);
  assert.ok(readFileSync(join(applied, 'large')).equals(LARGE));
  assert.deepEqual(
    [read('role'), read(`managed/${ODD_NAME}`), read('followed/link/kept')],
    ['smoke', ODD_NAME, 'sub/kept'],
  );
  assert.deepEqual(
    [readlinkSync(join(applied, 'managed/link')), readdirSync(join(applied, 'managed/sub'))],
    ['sub', ['kept']],
  );

  console.log('Its second run changes nothing');
  await agent({ changes: false });
  assert.match(await stringless('nodes'), new RegExp(`${NODE} +\\S+ +unchanged +production`));

  console.log('It picks up a deploy');
  append(join(files, 'odd/sub/kept'), ' and more');
  await deploy('production');
  await agent({ changes: true });
  assert.equal(read('managed/sub/kept'), 'sub/kept and more');

  console.log("It moves to another environment within one run, with that one's facts");
  append(join(production, 'site-modules/profile/facts.d/fleet_site.txt'), 'fleet_site=south\n');
  await deploy('canary');
  await stringless('classification', 'set', NODE, '--environment', 'canary');
  await agent({ changes: true });
  assert.match(read('content.txt'), /environment: canary\n.*\nsite: south/);

  console.log('It uploads its facts');
  const factsTime = async () => JSON.parse(await stringless('nodes', '--format', 'json'))[0].facts_at;
  const before = await factsTime();
  await puppet(['facts', 'upload']);
  assert.notEqual(await factsTime(), before);
}

let server;
try {
  prepare();
  server = await startServer([
    '--environments',
    environments,
    '--basemodulepath',
    base,
    '--state',
    state,
    '--autosign',
    '--ca-port',
    '0',
  ]);
  await check(server);
  assert.doesNotMatch(server.log(), / ERROR /);
  console.log('All passed');
} finally {
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true });
}
