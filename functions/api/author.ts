import { z } from 'zod';
import type { ApiServices } from './operation.ts';

export const authorField = {
  author: z
    .string()
    .regex(/^\P{Cc}{1,255}$/u, 'expected one line that says who makes the change')
    .optional()
    .describe('Who is behind the caller, for the history'),
};

/** For the history. Anyone can claim to be any author, so the caller that the guard found is always named too. */
export function writer(author: string | undefined, { caller }: ApiServices): string {
  return author && caller ? `${author} via ${caller}` : (caller ?? author ?? 'unknown');
}
