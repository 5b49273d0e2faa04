import { RichValue, type Value } from './value.ts';

/** What `reverse_each`, `step` and `tree_each` return without a lambda. */
export abstract class PuppetIterator extends RichValue {
  abstract [Symbol.iterator](): Iterator<Value>;
}
