import { STATUS_CODES } from 'node:http';

/** A refusal, in the form that agents print. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    /** Puppet's `issue_kind`. */
    readonly kind = 'RUNTIME_ERROR',
  ) {
    super(`${status === 500 ? 'Server Error' : STATUS_CODES[status]}: ${detail}`);
  }
}
