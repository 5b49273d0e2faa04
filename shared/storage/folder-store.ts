import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { access, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { StorageError } from './errors.ts';
import type { ObjectStore } from './object-store.ts';

const SMALL_BYTES = 64 * 1024;
const KEY = /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/;

/** A folder in place of a bucket. */
export class FolderStore implements ObjectStore {
  constructor(private readonly root: string) {}

  get(key: string): Promise<Uint8Array | undefined> {
    return this.read(key, (path) => readFile(path));
  }

  stream(key: string): Promise<Readable | undefined> {
    return this.read(key, async (path) => (await open(path)).createReadStream());
  }

  async has(key: string): Promise<boolean> {
    return (await this.read(key, (path) => access(path).then(() => true))) ?? false;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    const path = this.pathOf(key);
    const partial = `${path}.${randomUUID()}.partial`;
    try {
      // A deploy writes thousands of small files, and a trip to the thread pool costs more than each of these calls.
      mkdirSync(dirname(path), { recursive: true });
      if (bytes.length <= SMALL_BYTES) writeFileSync(partial, bytes);
      else await writeFile(partial, bytes);
      renameSync(partial, path);
    } catch (error) {
      await rm(partial, { force: true }).catch(() => undefined);
      throw new StorageError(`write the object ${key}`, error);
    }
  }

  async list(folder: string): Promise<string[]> {
    const entries = await this.read(folder, (path) => readdir(path, { recursive: true, withFileTypes: true }));
    return (entries ?? [])
      .filter((entry) => entry.isFile() && !entry.name.endsWith('.partial'))
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)).replaceAll(sep, '/'));
  }

  async delete(key: string): Promise<void> {
    await rm(this.pathOf(key), { force: true }).catch((error: unknown) => {
      throw new StorageError(`delete the object ${key}`, error);
    });
  }

  /** What a lifecycle rule does in a bucket. */
  async expire(folder: string, writtenBefore: number): Promise<void> {
    for (const key of await this.list(folder)) {
      const stats = await this.read(key, (path) => stat(path));
      if (stats && stats.mtimeMs < writtenBefore) await this.delete(key);
    }
  }

  private async read<T>(key: string, use: (path: string) => Promise<T>): Promise<T | undefined> {
    const path = this.pathOf(key);
    try {
      return await use(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw new StorageError(`read the object ${key}`, error);
    }
  }

  private pathOf(key: string): string {
    if (!KEY.test(key)) throw new Error(`Not an object key: ${JSON.stringify(key)}`);
    return join(this.root, key);
  }
}
