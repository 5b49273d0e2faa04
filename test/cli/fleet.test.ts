import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { call, enrol, requestCatalog, textOf } from '../../scripts/client.js';
import { startServer } from '../../scripts/servers.js';
import { encrypt } from '../support/eyaml.ts';
import { catalogPayload } from '../support/fleet.ts';
import { folderOf } from '../support/folders.ts';
import { runAll } from './tree.ts';

jest.setTimeout(120_000);

const SITE = `class profile::web ($port = 80) {} if $facts[role] == web { include profile::web }
notify { peers: message => puppetdb_query('nodes[certname] { resources { type = "Class" and title = "Profile::Web" } }').map |$n| { $n[certname] } }`;
const root = folderOf({ 'environments/production/manifests/site.pp': SITE });
const state = join(root, 'state');
const tls = {};
let server;

function reportOf(host, status, event?, more = {}) {
  const time = new Date().toISOString();
  const resource = {
    resource_type: 'Package',
    title: 'nginx',
    file: '/site.pp',
    line: 7,
    time,
    events: [{ time, property: 'ensure', ...event }],
  };
  return { host, status, time, environment: 'production', resource_statuses: event ? { a: resource } : {}, ...more };
}
const sendReport = async (report) =>
  textOf(
    await call(server.port, tls[report.host], 'PUT', `/puppet/v3/report/${report.host}`, {
      body: JSON.stringify(report),
    }),
  );
const payloadOfFacts = (certname) => ({
  certname,
  environment: 'production',
  producer_timestamp: '2025-06-01T00:00:00Z',
  values: { role: 'old' },
});

async function command(...args) {
  const [result] = await runAll([{ cwd: root, args }]);
  return result;
}
const printed = async (...args) => (await command(...args, '--state', state)).stdout;

beforeAll(async () => {
  const rights = ['--puppetdb-client', 'board', '--puppetdb-writer', 'old-server', '--autosign'];
  server = await startServer(['--environments', join(root, 'environments'), '--state', state, ...rights]);
  for (const name of ['web1', 'web2', 'db1', 'db2', 'board', 'old-server']) tls[name] = await enrol(server.port, name);
  for (const name of ['web1', 'web2', 'db1', 'db2'])
    textOf(
      await requestCatalog(
        server.port,
        tls[name],
        name,
        JSON.stringify({ role: name.slice(0, -1), os: { major: 12 } }),
      ),
    );
  await sendReport(reportOf('web1', 'changed', { status: 'success', message: 'created' }));
  for (const name of ['web1', 'web2'])
    await sendReport(reportOf(name, 'failed', { status: 'failure', message: 'no \u001b[2Jspace' }));
  await sendReport(reportOf('db1', 'unchanged', { status: 'noop', message: 'would install' }, { noop_pending: true }));
  await sendReport(
    reportOf('db2', 'failed', undefined, { logs: [{ level: 'err', message: 'No class x on node db2' }] }),
  );
}, 120_000);
afterAll(() => server?.stop());

test('nodes shows drift, and each cause of failure once', async () => {
  const text = await printed('nodes');
  expect(text).toMatch(/^db1 .* drift /m);
  expect(text).toMatch(/Package\[nginx\] failed at \/site.pp:7\n.*space\n {2}2 nodes: web1, web2/);
  expect(text).toContain('The run failed\n  │ No class x\n  1 node: db2');
  expect(text).not.toContain('\u001b');
});

test('nodes filters', async () => {
  const filters = {
    '--status failed drift': 'db1 db2 web1 web2',
    '--status drift': 'db1',
    '--class profile::web': 'web1 web2',
    '--fact role=d* --fact os.major=12 --status failed': 'db2',
    '--fact role!=db --fact trusted.certname=*2': 'web2',
    '--environment staging': '',
    '--silent 1h': '',
    '--silent 0s --class ::Profile::Web': 'web1 web2',
  };
  const results = await runAll(
    Object.keys(filters).map((one) => ({ cwd: root, args: `nodes --state state --format json ${one}`.split(' ') })),
  );
  const names = ({ stdout, stderr }) =>
    stderr ||
    JSON.parse(stdout)
      .map(({ certname }) => certname)
      .join(' ');
  expect(results.map(names)).toEqual(Object.values(filters));
});

test('a report reads as a summary, and earlier ones are kept', async () => {
  expect(await printed('nodes', 'report', 'web1')).toMatch(
    /^web1: failed\n.*\n\nFailed:\n {2}Package\[nginx\]\/ensure \/site.pp:7\n/,
  );
  expect(await printed('nodes', 'runs', 'web1')).toMatch(/^1 .* failed .*\n2 .* changed /m);
  expect(await printed('nodes', 'report', 'web1', '--run', '2')).toMatch(/Changed:\n.*\n {4}created/);
  expect((await command('nodes', 'report', 'web1', '--run', '3', '--state', state)).stderr).toContain('its 2 runs');
});

test('a catalog is shown as the node got it, and a query as a table or JSON', async () => {
  expect(await printed('nodes', 'catalog', 'db1')).toMatch(/Notify\[peers\] .*site.pp:2\n {2}message => .*web1.*web2/s);
  const query = 'inventory[certname, facts.os] { facts.role = "db" order by certname limit 1 }';
  expect(await printed('query', query)).toBe('certname  facts.os\ndb1       {"major":12}\n');
  expect(JSON.parse(await printed('query', query, '--format', 'json'))).toEqual([
    { certname: 'db1', 'facts.os': { major: 12 } },
  ]);
});

test('only listed certificates may query or send commands, and each only that', async () => {
  const statuses = async (method, path, body?) => {
    const replies = ['board', 'old-server', 'web1'].map((name) => call(server.port, tls[name], method, path, { body }));
    return (await Promise.all(replies)).map(({ status }) => status);
  };
  for (const path of ['/pdb/query/v4/nodes', '/pdb/meta/v1/version', '/metrics/v2/list'])
    expect(await statuses('GET', path)).toEqual([200, 403, 403]);
  const path = '/pdb/cmd/v1?command=replace_facts&version=5&certname=moving';
  expect(await statuses('POST', path, JSON.stringify(payloadOfFacts('moving')))).toEqual([403, 200, 403]);
  expect(JSON.parse(await printed('nodes', 'facts', 'moving')).facts).toEqual({ role: 'old' });
});

test('an export is imported through the API, and an empty one is refused', async () => {
  const exportOf = (files) => folderOf({ 'export-metadata.json': '{}', ...files });
  const whole = exportOf({
    'facts/imported.json': JSON.stringify(payloadOfFacts('imported')),
    'catalogs/imported.json': JSON.stringify(catalogPayload('imported', [['theirs', 'hunter-two']])),
  });
  const api = [
    '--server',
    `https://localhost:${server.port}`,
    '--token-file',
    join(state, 'api-token'),
    '--server-ca',
    join(state, 'ca.pem'),
  ];
  expect((await command('nodes', 'import', whole, ...api)).stdout).toContain('1 node, 1 catalog and 0 reports');
  const shown = async (...more) => (await command('nodes', 'catalog', 'imported', ...api, ...more)).stdout;
  expect(await shown()).toMatch(/^(?!.*hunter)@@Notify\[theirs\]/s);
  expect(await shown('--show-secrets')).toContain('hunter-two');
  expect(await command('nodes', 'import', exportOf({}), ...api)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('holds no facts'),
  });
});

test('local commands query the nodes that they are given', async () => {
  const nodeFile = (name) => [`${name}.json`, JSON.stringify({ certname: name, facts: { role: name.slice(0, -1) } })];
  const nodes = folderOf(Object.fromEntries(['web8', 'db9'].map(nodeFile)));
  const code = ['--environment-dir', 'environments/production'];
  const compile = (...more) => command('compile', ...code, '--facts', join(nodes, 'db9.json'), ...more);
  expect(JSON.parse((await compile('--puppetdb', nodes)).stdout).resources.at(-1).parameters).toEqual({
    message: ['web8'],
  });
  expect(await compile()).toMatchObject({ status: 1, stderr: expect.stringContaining('--puppetdb') });
  for (const name of ['validate', 'check'])
    expect(await command(name, ...code, '--nodes', nodes)).toMatchObject({ status: 0 });
});

test.each(['check', 'validate'])("%s lets a query find the node's own facts, as a server does", async (name) => {
  const site = folderOf({
    'production/manifests/site.pp': `if puppetdb_query('facts { name = "role" and value = "new" }').empty { fail('Not found') }`,
    'nodes/a.json': JSON.stringify({ certname: 'a', facts: { role: 'new' } }),
    'others/b.json': JSON.stringify({ certname: 'b', facts: { role: 'old' } }),
  });
  const args = ['--environment-dir', `${site}/production`, '--nodes', `${site}/nodes`, '--puppetdb', `${site}/others`];
  expect(await command(name, ...args)).toMatchObject({ status: 0 });
});

test("validate compiles the other nodes at a server's paths too", async () => {
  const site = folderOf({
    'production/manifests/site.pp': `if $facts[role] == db { notify { file('/etc/puppetlabs/code/environments/production/name'): } }
      elsif puppetdb_query('resources { type = "Notify" and title = "theirs" }').empty { fail('Not found') }`,
    'production/name': 'theirs',
    'nodes/db.json': JSON.stringify({ certname: 'db', facts: { role: 'db' } }),
    'nodes/web.json': JSON.stringify({ certname: 'web', facts: { role: 'web' } }),
  });
  const result = await command('validate', '--environment-dir', `${site}/production`, '--nodes', `${site}/nodes`);
  expect(result).toMatchObject({ status: 0, stdout: expect.not.stringContaining('do not compile') });
});

test('--puppetdb is refused with deployed code, which has its own fleet', async () => {
  const stage = ['--state', folderOf({}), '--puppetdb', folderOf({})];
  expect((await command('lookup', 'key', '--node', 'a', ...stage)).stderr).toContain('--state uses deployed code');
  const diff = await command('diff', '--from', 'deployed:a', '--to', 'deployed:b', ...stage);
  expect(diff).toMatchObject({ status: 1, stderr: expect.stringContaining('--puppetdb and --compile-all are for') });
});

test("commands that show no secret show none of an export's values", async () => {
  const exported = folderOf({
    'export-metadata.json': '{}',
    'facts/old.json': JSON.stringify(payloadOfFacts('old')),
    'catalogs/old.json': JSON.stringify(catalogPayload('old', [['theirs', 'hunter-two']])),
  });
  const site = folderOf({
    'production/manifests/site.pp': `$found = puppetdb_query('resources { type = "Notify" }')[0][parameters][message]
      if $facts[fails] { fail("It is \${found}") } notify { $found: }`,
    'production/data/common.yaml': "found: '%{found}'",
    'production/hiera.yaml': 'version: 5',
    'nodes/good.json': JSON.stringify({ certname: 'good', facts: { fails: false } }),
    'nodes/bad.json': JSON.stringify({ certname: 'bad', facts: { fails: true } }),
  });
  const run = async (...args) => {
    const { stdout, stderr } = await command(
      ...args,
      '--environment-dir',
      `${site}/production`,
      '--puppetdb',
      exported,
    );
    return stdout + stderr;
  };
  const [all, good] = [
    ['--nodes', `${site}/nodes`],
    ['--facts', `${site}/nodes/good.json`],
  ];
  const lookup = ['lookup', 'found', '--compile', ...all];
  for (const args of [['check', ...all], lookup]) expect(await run(...args)).toMatch(/^(?!.*hunter).*It is /s);
  expect(await run('graph', ...good)).toMatch(/^(?!.*hunter).*Notify\[/s);
  expect(await run('compile', ...good)).toContain('hunter-two');
  expect(await run(...lookup, '--show-secrets')).toContain('hunter-two');
});

test("check and graph need no key to collect another node's export", async () => {
  const site = folderOf({
    'production/manifests/site.pp': `if $facts[role] == db { @@notify { theirs: message => lookup(password) } }
      else { Notify <<| |>> }`,
    'production/hiera.yaml': `version: 5
hierarchy: [{ name: secrets, lookup_key: eyaml_lookup_key, path: secrets.yaml, options: { pkcs7_private_key: absent.pem } }]`,
    'production/data/secrets.yaml': `password: ${encrypt('hunter-two')}`,
    'nodes/db.json': JSON.stringify({ certname: 'db', facts: { role: 'db' } }),
    'nodes/web.json': JSON.stringify({ certname: 'web', facts: { role: 'web' } }),
  });
  const args = [
    '--environment-dir',
    `${site}/production`,
    '--facts',
    `${site}/nodes/web.json`,
    '--puppetdb',
    `${site}/nodes`,
  ];
  expect(await command('check', ...args)).toMatchObject({ status: 0, stderr: '' });
  expect(await command('graph', ...args)).toMatchObject({
    stdout: expect.stringContaining('Notify[theirs]'),
    stderr: '',
  });
});
