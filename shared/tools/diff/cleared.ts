import { LRUCache } from 'lru-cache';
import { sha256 } from '../../base/sha256.ts';
import type { Findings } from './findings.ts';
import { withoutOwnName } from './own-name.ts';
import type { Secrets } from './secrets.ts';

/** One node's findings, and all else that depends on what is hidden in its texts. */
export interface Found {
  readonly findings: Findings;
  readonly ignoredDiffs: readonly string[];
}

/**
 * The changes and failures that have come through a search for what derives from a secret. A search costs two compiles,
 * and most findings are the same on many nodes. A node with the same secrets and classes is spared it if all that it
 * has is among these, to the letter, since it then shows no text that another node does not.
 */
export class Cleared {
  private readonly keys = new LRUCache<string, true>({ max: 20_000 });

  /** Gives what `find` gives when `secrets` hides all that it must. */
  check<T extends Found>(certname: string, classes: readonly string[], secrets: Secrets, find: () => T): T {
    if (!secrets.mustSearch) return find();
    const general = withoutOwnName(certname);
    const kind = sha256(JSON.stringify([[...secrets.plaintexts], general(classes)]));
    const keysOf = ({ findings: { changes, failures }, ignoredDiffs }: Found): string[] =>
      [...[...changes, ...failures].map(({ key, item }) => ({ key, ...item, nodes: [] })), ...ignoredDiffs].map((one) =>
        sha256(kind + JSON.stringify(general(one))),
      );
    const plain = secrets.withoutSearch(find);
    if (keysOf(plain).every((key) => this.keys.get(key))) return plain;
    const searched = find();
    for (const key of keysOf(searched)) this.keys.set(key, true);
    return searched;
  }
}
