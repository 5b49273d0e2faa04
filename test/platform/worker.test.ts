import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { CodeStore } from '../../shared/code/version/code-store.ts';
import { planPacks } from '../../shared/code/version/packs.ts';
import { stageServices } from '../../shared/worker/stage-services.ts';
import { CompilerPool } from '../../shared/worker/pool.ts';
import { folderOf } from './support/folders.ts';
import { deployTree, startStorage, WORKER } from './support/stage.ts';

const node = { certname: 'a', facts: '{"values":{}}' };
const directory = join(folderOf({ 'production/': '' }), 'production');
const job = (code: string) => ({ code: { kind: 'disk', directory, basemodulepath: [], settings: {}, code }, node });
const deployed = ({ codeId }) => ({ code: { kind: 'deployed', environment: 'production', codeId }, node });
const notices = ({ logs, error }) => error ?? logs.filter(({ level }) => level === 'notice').map((log) => log.message);

const storage = await startStorage();
const store = new CodeStore(storage.objects);
const pools: CompilerPool[] = [];
afterAll(() => Promise.all([storage, ...pools].map((open) => open.close())));

function poolWith(options) {
  pools.push(new CompilerPool({ file: WORKER, ...options }));
  return pools.at(-1)!;
}

test('a compile that overruns is stopped, and the one behind it runs', async () => {
  const pool = poolWith({ limits: { seconds: 5, heapMb: 512 } });
  const endless = 'Integer[0, 9999999].each |$a| { Integer[0, 9999999].each |$b| { $a + $b } }';
  const [first, second] = await Promise.all([pool.compile(job(endless)), pool.compile(job('notice(1)'))]);
  expect(first).toMatchObject({
    error: { message: expect.stringContaining('more than 5 seconds'), unsupported: true },
  });
  expect(notices(second)).toEqual(['1']);
});

test('a compile that outgrows its heap is stopped, and the next one runs', async () => {
  const pool = poolWith({ limits: { seconds: 100, heapMb: 64 } });
  const greedy = '$all = Integer[0, 99999].map |$a| { Integer[0, 999].map |$b| { { $a => $b } } }';
  expect(notices(await pool.compile(job(greedy))).message).toContain('more than 64 MB');
  expect(notices(await pool.compile(job('notice(1)')))).toEqual(['1']);
});

test('the stack is deep enough for real recursion', async () => {
  const code = 'function depth($n) { if $n == 0 { 0 } else { 1 + depth($n - 1) } } notice(depth(900))';
  expect(notices(await poolWith({}).compile(job(code)))).toEqual(['900']);
});

test('several threads keep their answers apart', async () => {
  const pool = poolWith({ size: 2 });
  const results = await Promise.all([...'abcdef'].map((name) => pool.compile(job(`notice(${name})`))));
  expect(results.flatMap(notices)).toEqual([...'abcdef']);
});

test('a file outside the packs is fetched once, and a fault in that is no catalog', async () => {
  const tree = { 'manifests/site.pp': "notice(file('m/a'))", 'modules/m/files/a': 'content' };
  const version = await deployTree(storage, 'production', tree);
  let reads = 0;
  const readBlob = (id) => (++reads === 1 ? Promise.reject(new Error('outage')) : store.readBlob(id));
  const pool = poolWith({ services: { ...stageServices(storage), readBlob } });
  await expect(pool.compile(deployed(version))).rejects.toThrow('outage');
  expect(notices(await pool.compile(deployed(version)))).toEqual(['content']);
  expect(notices(await pool.compile(deployed(version)))).toEqual(['content']);
  expect(reads).toBe(2);
});

test('a damaged pack is passed over for the blobs', async () => {
  const version = await deployTree(storage, 'production', { 'manifests/site.pp': 'notice(sound)' });
  await store.write('packs', planPacks(version.listing)[0].id, Buffer.from('notice(wrong)'));
  expect(notices(await poolWith({ services: stageServices(storage) }).compile(deployed(version)))).toEqual(['sound']);
});

test('code versions on one thread do not mix', async () => {
  const pool = poolWith({ services: stageServices(storage) });
  const one = await deployTree(storage, 'production', { 'manifests/site.pp': 'notice(one)' });
  const two = await deployTree(storage, 'production', {
    'manifests/site.pp': 'notice(two)',
    'manifests/z.pp': 'notice(z)',
  });
  const seen = [];
  for (const version of [one, two, one]) seen.push(notices(await pool.compile(deployed(version))));
  expect(seen).toEqual([['one'], ['two', 'z'], ['one']]);
});
