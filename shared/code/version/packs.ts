import { sha256 } from '../../sha256.ts';
import type { ListedFile, Listing } from './listing.ts';

/** Blobs end to end, so that a cold start fetches a few objects and not hundreds. */
export interface Pack {
  readonly id: string;
  readonly files: readonly ListedFile[];
}

/** Several, so that they download in parallel and a small change to the code leaves most of them as they were. */
const PACKS = 8;
const MAX_PACKED_BYTES = 1 << 20;
const KNOWN_FOLDER =
  /(?:^|\/)(?:(manifests|templates|functions|types|lib|data|hieradata)|spec|files|examples|tasks|locales)\//;
const KNOWN_FILE = /\.(pp|epp|erb|rb|e?ya?ml|json|conf)$/;

/** A guess, which only speed depends on: any other file is fetched when a compile asks for it. */
function isLikelyRead([path, , size]: ListedFile): boolean {
  if (size > MAX_PACKED_BYTES) return false;
  const folder = KNOWN_FOLDER.exec(path);
  return folder ? folder[1] !== undefined : KNOWN_FILE.test(path);
}

/** A folder's files stay together, since they compress well and change together. */
function packNumber(path: string): number {
  let hash = 0;
  for (let at = path.lastIndexOf('/'); at >= 0; at--) hash = (hash * 31 + path.charCodeAt(at)) % 65_521;
  return hash % PACKS;
}

/** Packs follow from the listing alone, so they need no index, and a later release can pack differently. */
export function planPacks(listing: Listing): Pack[] {
  const groups = Array.from({ length: PACKS }, (): ListedFile[] => []);
  for (const file of listing.files) if (isLikelyRead(file)) groups[packNumber(file[0])]?.push(file);
  return groups
    .filter((files) => files.length > 0)
    .map((files) => ({ id: sha256(files.map((file) => file[1]).join('')), files }));
}
