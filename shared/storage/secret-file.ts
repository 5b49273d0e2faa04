import { readFile } from 'node:fs/promises';
import { StorageError, StoredDataError } from './errors.ts';
import type { Secret } from './eyaml-keys.ts';

/** A file in place of Secrets Manager. */
export function secretFile(path: string): Secret {
  return {
    name: path,
    read: () =>
      readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT'
          ? new StoredDataError(`${path} does not exist`)
          : new StorageError(`read ${path}`, error);
      }),
  };
}
