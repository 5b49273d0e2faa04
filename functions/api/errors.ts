import { z } from 'zod';
import { PuppetError } from '../../shared/errors.ts';
import { ConflictError, InputError, NotFoundError } from '../../shared/input.ts';
import { StorageError, StoredDataError } from '../../shared/storage/errors.ts';

export const STATUSES = {
  invalid: 400,
  unauthorized: 401,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUSES;

/** API Gateway's own refusals have the `message` alone. */
export const errorSchema = z.object({
  code: z
    .string()
    .optional()
    .meta({ examples: Object.keys(STATUSES) }),
  message: z.string(),
});

export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly headers?: Readonly<Record<string, string>>,
  ) {
    super(message);
  }
}

/** Absent for a fault of ours, whose message is not for the client. */
export function toApiError(error: unknown): ApiError | undefined {
  if (error instanceof ApiError) return error;
  if (error instanceof NotFoundError) return new ApiError('not_found', error.message);
  if (error instanceof ConflictError) return new ApiError('conflict', error.message);
  if (error instanceof InputError || error instanceof PuppetError) return new ApiError('invalid', error.message);
  if (error instanceof StoredDataError) return new ApiError('internal', error.message);
  if (!(error instanceof StorageError)) return undefined;
  // The cause names tables and accounts, which only the log should know.
  return new ApiError('unavailable', 'Storage is not answering; try again shortly', { 'Retry-After': '5' });
}
