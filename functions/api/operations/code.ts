import pMap from 'p-map';
import { z } from 'zod';
import { CodeStore } from '../../../shared/code/version/code-store.ts';
import { planUpload } from '../../../shared/code/version/deploy.ts';
import { pointerOf } from '../../../shared/code/version/pointer.ts';
import { prune } from '../../../shared/code/version/prune.ts';
import { readStaged, stagingStore } from '../../../shared/code/version/staged.ts';
import { InputError } from '../../../shared/input.ts';
import { codeId, environmentName } from '../../../shared/names.ts';
import { defineOperation } from '../operation.ts';

const digest = z.hash('sha256').lowercase();

export const createUploads = defineOperation({
  name: 'createUploads',
  summary: 'Addresses at which to PUT the objects of a code version, straight into the object store',
  method: 'POST',
  path: '/code/uploads',
  grant: 'deploy',
  input: z.strictObject({
    objects: z
      .array(
        z
          .strictObject({
            kind: z.enum(['listings', 'blobs', 'packs']),
            id: digest,
            sha256: digest.describe('Of the bytes that will be sent, which for a listing or a pack are gzipped'),
            size: z
              .int()
              .min(0)
              .max(2 ** 31 - 1),
          })
          .refine(({ kind, id, sha256 }) => kind !== 'blobs' || id === sha256, "a blob's id is its SHA-256"),
      )
      .max(500),
  }),
  output: z.object({
    uploads: z.array(
      z.object({
        url: z.string().describe('It may be relative to the API'),
        headers: z.record(z.string(), z.string()),
      }),
    ),
  }),
  async run({ objects }, { storage, uploads }) {
    if (!uploads) throw new InputError('Only a server takes uploads');
    const [store, staging] = [new CodeStore(storage.objects), stagingStore(storage)];
    return {
      uploads: await pMap(objects, ({ kind, id, sha256, size }) =>
        uploads.permit({ key: (kind === 'listings' ? staging : store).key(kind, id), sha256, size }),
      ),
    };
  },
});

export const planDeploy = defineOperation({
  name: 'planDeploy',
  summary: 'Which objects of a code version must be uploaded, once its listing has been',
  method: 'POST',
  path: '/code/plan',
  grant: 'deploy',
  input: z.strictObject({ environment: environmentName, code_id: codeId, repair: z.boolean().default(false) }),
  output: z.object({
    current: codeId.nullable().describe('What the environment serves now'),
    blobs: z.array(z.string()),
    packs: z.array(z.string()),
  }),
  logged: ['environment', 'code_id'],
  async run({ environment, code_id, repair }, { storage }) {
    const current = (await storage.table.get(pointerOf(environment)))?.value;
    const { blobs, packs } = await planUpload(storage, await readStaged(storage, code_id), current, repair);
    return { current: current?.code_id ?? null, blobs, packs: packs.map(({ id }) => id) };
  },
});

export const pruneCode = defineOperation({
  name: 'pruneCode',
  summary: 'Delete code that no environment or node needs',
  method: 'POST',
  path: '/code/prune',
  grant: 'deploy',
  input: z.strictObject({
    keep: z.int().min(0).max(20).default(5).describe('Earlier versions to keep for each environment'),
    dry_run: z.boolean().default(false),
  }),
  output: z.object({ code_ids: z.array(z.string()), files: z.int() }),
  logged: ['keep', 'dry_run'],
  async run({ keep, dry_run }, { storage }) {
    const { listings, blobs } = await prune(storage, { keep, dryRun: dry_run });
    return { code_ids: listings, files: blobs.length };
  },
});
