import type { ObjectStore } from './object-store.ts';
import type { Table } from './table.ts';

/** All of a stage's state: on AWS, or in a local folder. */
export interface Storage {
  readonly table: Table;
  readonly objects: ObjectStore;
  close(): Promise<void>;
}
