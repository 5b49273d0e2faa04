import { LRUCache } from 'lru-cache';
import type { Files } from './files.ts';

interface Entry<T> {
  readonly value: T;
  /** The stamp of each path that was looked at to make the value, absent ones too. */
  readonly reads: ReadonlyMap<string, string | undefined>;
  /** The code that the stamps were last compared with. */
  validFor: number;
}

/**
 * Work that depends on files alone, such as a parsed manifest. It is kept for the life of the process, up to a number
 * of entries, and serves every code version in which the files that it read are the same.
 */
export class Memo<T> {
  readonly entries: LRUCache<string, Entry<T>>;

  constructor(max: number) {
    this.entries = new LRUCache({ max });
  }
}

let instances = 0;

/** Files that know which of them each piece of memoized work has read. */
export class MemoizingFiles implements Files {
  private readonly id = ++instances;
  private reads: Map<string, string | undefined> | undefined;

  constructor(private readonly files: Files) {}

  kind(path: string): 'file' | 'directory' | undefined {
    this.stamp(path);
    return this.files.kind(path);
  }

  read(path: string): Uint8Array | undefined {
    this.stamp(path);
    return this.files.read(path);
  }

  list(path: string): readonly string[] | undefined {
    this.stamp(path);
    return this.files.list(path);
  }

  stamp(path: string): string | undefined {
    const stamp = this.files.stamp(path);
    this.reads?.set(path, stamp);
    return stamp;
  }

  /** `make` may depend on `key` and on what it reads through these files, and on nothing else. */
  memoize<T>(memo: Memo<T>, key: string, make: () => T): T {
    let entry = memo.entries.get(key);
    if (!entry || !this.isCurrent(entry)) {
      entry = this.record(make);
      memo.entries.set(key, entry);
    }
    if (this.reads) for (const [path, stamp] of entry.reads) this.reads.set(path, stamp);
    return entry.value;
  }

  private isCurrent(entry: Entry<unknown>): boolean {
    if (entry.validFor === this.id) return true;
    for (const [path, stamp] of entry.reads) if (this.files.stamp(path) !== stamp) return false;
    entry.validFor = this.id;
    return true;
  }

  private record<T>(make: () => T): Entry<T> {
    const outer = this.reads;
    const reads = (this.reads = new Map<string, string | undefined>());
    try {
      return { value: make(), reads, validFor: this.id };
    } finally {
      this.reads = outer;
      // The outer work may rescue a failure, and then depends on what caused it.
      if (outer) for (const [path, stamp] of reads) outer.set(path, stamp);
    }
  }
}
