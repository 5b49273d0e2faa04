import pMap from 'p-map';
import { createUploads, planDeploy } from '../../functions/api/operations/code.ts';
import { deployEnvironment } from '../../functions/api/operations/environments.ts';
import type { BuiltVersion } from '../../shared/code/version/build.ts';
import { storedForm, type ObjectKind } from '../../shared/code/version/code-store.ts';
import { readPack, type Deployment } from '../../shared/code/version/deploy.ts';
import { encodeListing } from '../../shared/code/version/listing.ts';
import { planPacks } from '../../shared/code/version/packs.ts';
import { sha256 } from '../../shared/sha256.ts';
import { Client } from './client.ts';
import type { Remote } from './remote.ts';

interface Pending {
  readonly object: { kind: ObjectKind; id: string; sha256: string; size: number };
  read(): Promise<Uint8Array>;
}

const BATCH = 500;

async function compressed(kind: ObjectKind, id: string, content: Uint8Array): Promise<Pending> {
  const bytes = await storedForm(kind, content);
  return { object: { kind, id, sha256: sha256(bytes), size: bytes.length }, read: async () => bytes };
}

/** A deploy by someone who may call the API, and has no rights to the storage. */
export async function deployThrough(
  remote: Remote,
  environment: string,
  version: BuiltVersion,
  { repair = false } = {},
): Promise<Deployment> {
  const client = new Client(remote);
  async function upload(all: readonly Pending[]): Promise<void> {
    for (let start = 0; start < all.length; start += BATCH) {
      const batch = all.slice(start, start + BATCH);
      const { uploads } = await client.call(createUploads, { objects: batch.map(({ object }) => object) });
      const put = async ({ read }: Pending, at: number) => uploads[at] && remote.upload(uploads[at], await read());
      await pMap(batch, put, { concurrency: 16 });
    }
  }

  const { codeId: code_id, listing } = version;
  await upload([await compressed('listings', code_id, encodeListing(listing))]);
  const plan = await client.call(planDeploy, { environment, code_id, repair });
  const sizes = new Map(listing.files.map(([, id, size]) => [id, size]));
  await upload(
    plan.blobs.map((id) => ({
      object: { kind: 'blobs', id, sha256: id, size: sizes.get(id) ?? 0 },
      read: () => version.readBlob(id),
    })),
  );
  const packs = planPacks(listing).filter(({ id }) => plan.packs.includes(id));
  await upload(
    await pMap(packs, async (pack) => compressed('packs', pack.id, await readPack(version, pack)), { concurrency: 4 }),
  );
  const { moved } = await client.call(deployEnvironment, { environment, code_id, replaces: plan.current });
  return { moved, uploadedFiles: plan.blobs.length };
}
