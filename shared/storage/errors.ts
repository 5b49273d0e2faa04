/** Storage did not answer, or refused. Trying again later may work. */
export class StorageError extends Error {
  constructor(action: string, cause: unknown) {
    const { name, message, code } = cause as NodeJS.ErrnoException;
    super(`Could not ${action}: ${message || code || name}`, { cause });
  }
}

/** Storage answered, with something that is damaged, missing or of a later release. Trying again will not help. */
export class StoredDataError extends Error {}

export function requireFormat(subject: string, found: unknown, known: number): void {
  if (found === known) return;
  throw new StoredDataError(`${subject} has format ${String(found)}, and this release reads format ${known}`);
}
