import { hashKey } from './hash.ts';
import { RichValue, type Value } from './value.ts';

export class Sensitive extends RichValue {
  // A private field, so that neither a logger nor a debugger's dump prints it.
  readonly #value: Value;

  constructor(value: Value) {
    super();
    this.#value = value;
  }

  unwrap(): Value {
    return this.#value;
  }

  toString(): string {
    return 'Sensitive [value redacted]';
  }

  override hashKey(): string {
    return `sensitive:${hashKey(this.#value)}`;
  }
}
