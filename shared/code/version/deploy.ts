import pMap from 'p-map';
import { InputError } from '../../input.ts';
import { StoredDataError } from '../../storage/errors.ts';
import type { Storage } from '../../storage/storage.ts';
import type { BuiltVersion } from './build.ts';
import { CodeStore } from './code-store.ts';
import { withLease } from './lease.ts';
import { decodeListing, encodeListing } from './listing.ts';
import { planPacks } from './packs.ts';
import { movePointer, pointerOf, POINTERS, type Pointer } from './pointer.ts';

export interface Deployment {
  /** False if the environment had this code version already. */
  readonly moved: boolean;
  readonly uploadedFiles: number;
}

const PARALLEL = { concurrency: 16 };

/** A listing is written after its blobs, so those of a deployed version need not be asked after one by one. */
async function blobsOf(store: CodeStore, codeId: string | undefined): Promise<Set<string>> {
  try {
    const files = codeId ? decodeListing(await store.readListing(codeId)).files : [];
    return new Set(files.map(([, sha256]) => sha256));
  } catch (error) {
    if (error instanceof StoredDataError) return new Set();
    throw error;
  }
}

async function upload(
  store: CodeStore,
  version: BuiltVersion,
  like: Pointer | undefined,
  repair: boolean,
): Promise<number> {
  const known = (await store.has('listings', version.codeId)) ? version.codeId : like?.code_id;
  const present = repair ? new Set() : await blobsOf(store, known);
  const blobs = new Set(version.listing.files.map(([, id]) => id).filter((id) => !present.has(id)));
  await pMap(blobs, async (id) => store.write('blobs', id, await version.readBlob(id)), PARALLEL);
  await pMap(
    planPacks(version.listing),
    async ({ id, files }) => {
      if (!repair && (await store.has('packs', id))) return;
      await store.write('packs', id, Buffer.concat(await pMap(files, ([, blob]) => version.readBlob(blob), PARALLEL)));
    },
    { concurrency: 4 },
  );
  await store.write('listings', version.codeId, encodeListing(version.listing));
  return blobs.size;
}

async function latestPointer({ table }: Storage): Promise<Pointer | undefined> {
  return [...(await table.list(POINTERS)).values()].sort((a, b) => a.deployed_at.localeCompare(b.deployed_at)).at(-1);
}

/** Uploads what is new (with `repair`, everything), and then moves the environment's pointer in one write. */
export function deploy(
  storage: Storage,
  environment: string,
  version: BuiltVersion,
  { repair = false } = {},
): Promise<Deployment> {
  return withLease(storage.table, 'deploy', async (confirm) => {
    const address = pointerOf(environment);
    const before = await storage.table.get(address);
    const like = before?.value ?? (await latestPointer(storage));
    const uploadedFiles = await upload(new CodeStore(storage.objects), version, like, repair);
    confirm();
    if (before?.value.code_id === version.codeId) return { moved: false, uploadedFiles };
    if (await storage.table.put(address, movePointer(before?.value, version.codeId), before)) {
      return { moved: true, uploadedFiles };
    }
    if ((await storage.table.get(address))?.value.code_id === version.codeId) return { moved: false, uploadedFiles };
    throw new InputError(`Another deploy changed '${environment}' while this one ran. Deploy again to replace it`);
  });
}
