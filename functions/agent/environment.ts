import { z } from 'zod';
import { environmentName } from '../../shared/names.ts';
import { HttpError } from '../http/errors.ts';

export const environmentQuery = z.object({ environment: z.string({ error: 'missing' }).pipe(environmentName) });

export function unknownEnvironment(name: string): HttpError {
  return new HttpError(404, `Could not find environment '${name}'`);
}
