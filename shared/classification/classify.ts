import { pointerOf, type Pointer } from '../code/version/pointer.ts';
import type { Table } from '../storage/table.ts';
import { Hash } from '../values/hash.ts';
import { classificationOf, type Classification } from './classification.ts';

export interface Classified extends Classification {
  readonly environment: string;
  /** What that environment serves now; absent if it does not exist. */
  readonly pointer: Pointer | undefined;
}

/** Decides a node's environment and classes. It throws if a read fails: no default ever stands in for the answer. */
export async function classify(table: Table, certname: string, requested: string): Promise<Classified> {
  const [own, requestedPointer] = await table.getMany(classificationOf(certname), pointerOf(requested));
  const { classes = new Hash(), parameters = new Hash(), environment = requested } = own?.value ?? {};
  const pointer = environment === requested ? requestedPointer : await table.get(pointerOf(environment));
  return { classes, parameters, environment, pointer: pointer?.value };
}
