import { readdirSync, readFileSync, statSync, type BigIntStats } from 'node:fs';
import { PuppetError } from '../errors.ts';
import { compareStrings } from '../values/compare.ts';
import type { Files } from './files.ts';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE']);

function attempt<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (ABSENT.has(code)) return undefined;
    throw new PuppetError(`Could not read ${path}: ${code}`);
  }
}

/** Real paths, read lazily. Each path is examined once, so take a new instance to see changes. */
export class DiskFiles implements Files {
  private readonly examined = new Map<string, BigIntStats | undefined>();

  kind(path: string): 'file' | 'directory' | undefined {
    const stats = this.stat(path);
    return stats && (stats.isDirectory() ? 'directory' : 'file');
  }

  read(path: string): Uint8Array | undefined {
    return this.kind(path) === 'file' ? attempt(path, () => readFileSync(path)) : undefined;
  }

  list(path: string): readonly string[] | undefined {
    return this.kind(path) === 'directory' ? attempt(path, () => readdirSync(path).sort(compareStrings)) : undefined;
  }

  stamp(path: string): string | undefined {
    const stats = this.stat(path);
    return stats && `${stats.ino}:${stats.size}:${stats.ctimeNs}`;
  }

  private stat(path: string): BigIntStats | undefined {
    if (!this.examined.has(path)) {
      this.examined.set(
        path,
        attempt(path, () => statSync(path, { bigint: true, throwIfNoEntry: false })),
      );
    }
    return this.examined.get(path);
  }
}
