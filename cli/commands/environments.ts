import { CLASSIFICATIONS } from '../../shared/classification/classification.ts';
import { pointerOf, POINTERS } from '../../shared/code/version/pointer.ts';
import { prune, type PruneOptions } from '../../shared/code/version/prune.ts';
import { notDeployed, rollBack } from '../../shared/code/version/rollback.ts';
import { InputError } from '../../shared/input.ts';
import type { FormatOptions, StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';
import { printTable, shortId, shortTime } from '../table.ts';

export async function listEnvironments(
  name: string | undefined,
  options: StorageOptions & FormatOptions,
): Promise<void> {
  const pointers = await usingStorage(options, ({ table }) => table.list(POINTERS));
  const all = Array.from(pointers, ([environment, pointer]) => ({ environment, ...pointer }));
  const one = all.find(({ environment }) => environment === name);
  if (name !== undefined && !one) throw notDeployed(name);
  if (options.format === 'json') return console.log(JSON.stringify(one ?? all, undefined, 2));
  const rows = one ? [one, ...one.previous.map((earlier) => ({ ...earlier, environment: '  earlier' }))] : all;
  printTable([
    ['ENVIRONMENT', 'CODE VERSION', 'DEPLOYED'],
    ...rows.map((row) => [row.environment, shortId(row.code_id), shortTime(row.deployed_at)]),
  ]);
}

export async function rollBackEnvironment(name: string, options: StorageOptions & { to?: string }): Promise<void> {
  console.log(`${name} now serves ${await usingStorage(options, (storage) => rollBack(storage, name, options.to))}`);
}

export async function removeEnvironment(name: string, options: StorageOptions & { force?: boolean }): Promise<void> {
  await usingStorage(options, async ({ table }) => {
    const pointer = await table.get(pointerOf(name));
    if (!pointer) throw notDeployed(name);
    const [first, ...others] = [...(await table.list(CLASSIFICATIONS))].filter(
      ([, { environment }]) => environment === name,
    );
    if (first && !options.force) {
      const nodes = `'${first[0]}'${others.length > 0 ? ` and ${others.length} more` : ''}`;
      throw new InputError(`Without '${name}', ${nodes} would get no catalog. Classify them elsewhere, or add --force`);
    }
    if (!(await table.delete(pointerOf(name), pointer)))
      throw new InputError(`A deploy changed '${name}' meanwhile, so it stays`);
  });
  console.log(`Removed ${name}`);
}

export async function pruneEnvironments(options: StorageOptions & PruneOptions): Promise<void> {
  const { listings, blobs } = await usingStorage(options, (storage) => prune(storage, options));
  const verb = options.dryRun ? 'Would delete' : 'Deleted';
  for (const codeId of listings) console.log(`${verb} ${codeId}`);
  console.log(`${verb} in all: code versions ${listings.length}, files ${blobs.length}`);
}
