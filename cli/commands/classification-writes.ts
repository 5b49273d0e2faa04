import { hostname, userInfo } from 'node:os';
import type { z } from 'zod';
import type { Operation } from '../../functions/api/operation.ts';
import { describeChange } from '../../shared/classification/changes.ts';
import type { Outcome } from '../../shared/classification/operations.ts';
import { call } from '../api/client.ts';
import type { StorageOptions } from '../options.ts';

export interface AuthorOptions extends StorageOptions {
  readonly author?: string;
}

export interface EditOptions extends AuthorOptions {
  readonly dryRun?: boolean;
  readonly ifVersion?: number;
}

export function authorOf({ author }: AuthorOptions): string {
  if (author) return author;
  try {
    return `${userInfo().username}@${hostname()}`;
  } catch {
    // A container's user often has no name.
    return `${process.getuid?.()}@${hostname()}`;
  }
}

export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`Warning: ${warning}`);
}

/** Makes one change to the classification, and prints what came of it. */
export async function editing<Input extends z.ZodObject>(
  options: EditOptions,
  operation: Operation<Input, z.ZodType<Outcome>>,
  input: z.input<Input>,
): Promise<void> {
  const how = { author: authorOf(options), dry_run: options.dryRun, if_version: options.ifVersion };
  const { version, written, changes, warnings } = await call(options, operation, { ...input, ...how });
  for (const change of changes) console.log(describeChange(change));
  if (written) console.log(`The classification is now version ${version}`);
  else console.log(`${changes.length > 0 ? 'This was a dry run' : 'Nothing to change'}: version ${version} stays`);
  warn(warnings);
}
