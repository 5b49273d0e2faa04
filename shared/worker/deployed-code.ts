import { LRUCache } from 'lru-cache';
import type { Environment } from '../code/environment.ts';
import { decodeListing, type Listing } from '../code/version/listing.ts';
import { planPacks } from '../code/version/packs.ts';
import { CodeTree, type FileEntry } from '../code/version/tree.ts';
import { deployedEnvironment } from '../code/version/version-files.ts';
import { sha256 } from '../sha256.ts';
import { askParent } from './parent.ts';
import type { DeployedCode } from './protocol.ts';

const MB = 1 << 20;
const byLength = (bytes: Uint8Array): number => bytes.length + 1;

const environments = new LRUCache<string, Environment>({ max: 16 });
/** Code versions that differ in a few files share most of their packs. */
const packs = new LRUCache<string, Uint8Array>({ maxSize: 128 * MB, sizeCalculation: byLength });
const blobs = new LRUCache<string, Uint8Array>({ maxSize: 64 * MB, sizeCalculation: byLength });

interface Slot {
  readonly pack: Uint8Array;
  readonly offset: number;
  verified: boolean;
}

function openPacks(listing: Listing): Map<string, Slot> {
  const plan = planPacks(listing);
  const missing = plan.map(({ id }) => id).filter((id) => !packs.has(id));
  const fetched = askParent('readPacks', missing);
  const slots = new Map<string, Slot>();
  for (const { id, files } of plan) {
    const pack = fetched.get(id) ?? packs.get(id);
    if (!pack) continue;
    let offset = 0;
    for (const [, blob, size] of files) {
      slots.set(blob, { pack, offset, verified: false });
      offset += size;
    }
  }
  for (const [id, pack] of fetched) packs.set(id, pack);
  return slots;
}

/** The blob itself is the truth, and serves when a pack lacks it or holds it damaged. */
function readContent(slots: ReadonlyMap<string, Slot>, file: FileEntry): Uint8Array {
  const slot = slots.get(file.sha256);
  if (slot) {
    const bytes = slot.pack.subarray(slot.offset, slot.offset + file.size);
    if ((slot.verified ||= sha256(bytes) === file.sha256)) return bytes;
  }
  let bytes = blobs.get(file.sha256);
  if (!bytes) blobs.set(file.sha256, (bytes = askParent('readBlob', file.sha256)));
  return bytes;
}

export function openDeployed({ environment: name, codeId }: DeployedCode): Environment {
  const key = `${name}/${codeId}`;
  let environment = environments.get(key);
  if (!environment) {
    const listing = decodeListing(askParent('readListing', codeId));
    const slots = openPacks(listing);
    environment = deployedEnvironment(new CodeTree(listing, name), (file) => readContent(slots, file));
    environments.set(key, environment);
  }
  return environment;
}
