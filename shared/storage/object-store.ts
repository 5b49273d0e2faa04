import type { Readable } from 'node:stream';

/** Bytes under keys such as `code/v1/blobs/…`. A reader sees a whole object or none. Faults are StorageErrors. */
export interface ObjectStore {
  get(key: string): Promise<Uint8Array | undefined>;
  /** For an object too large to hold. */
  stream(key: string): Promise<Readable | undefined>;
  has(key: string): Promise<boolean>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** The keys under a folder such as `code/v1/blobs`, at any depth and in any order. */
  list(folder: string): Promise<string[]>;
  /** An absent object is no fault. */
  delete(key: string): Promise<void>;
}
