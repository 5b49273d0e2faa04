import { z } from 'zod';
import type { Placement } from '../../shared/classification/classifier.ts';
import type { Pointer } from '../../shared/code/version/pointer.ts';
import { environmentName } from '../../shared/names.ts';
import { HttpError } from '../http/errors.ts';

export const environmentQuery = z.object({ environment: z.string({ error: 'missing' }).pipe(environmentName) });

export function unknownEnvironment(name: string): HttpError {
  return new HttpError(404, `Could not find environment '${name}'`);
}

export function requireDeployed<T extends Placement>(placement: T): T & { pointer: Pointer } {
  const { environment, chosenBy, pointer } = placement;
  if (!pointer) throw new HttpError(404, `Could not find environment '${environment}', which ${chosenBy} chose`);
  return { ...placement, pointer };
}
