import type { CodeStore } from '../code/version/code-store.ts';
import type { Services } from './protocol.ts';

/** What a pool needs in order to compile deployed code. */
export function codeServices(store: CodeStore): Partial<Services> {
  return {
    readListing: (codeId) => store.readListing(codeId),
    readPacks: (ids) => store.readPacks(ids),
    readBlob: (sha256) => store.readBlob(sha256),
  };
}
