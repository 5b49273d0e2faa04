import type { Context } from '../evaluation/context.ts';
import { Binary } from '../values/binary.ts';
import { stringToBytes } from '../values/bytes.ts';
import { isArray, type Value } from '../values/value.ts';
import type { Resource } from './resource.ts';

/** The parameters that an agent only writes out, to a file or to its log. */
const OUTPUT_PARAMETERS = new Map([
  ['File', 'content'],
  ['Notify', 'message'],
]);

/**
 * The strings of one compile that are in Ruby's binary encoding although they are all ASCII, such as decoded Base64.
 * Puppet sends them as Binary. Such a string shows nothing of its encoding here, so it is known by its text, which a
 * plain string may share. A Binary would break most parameters, so the guess is made only for those that it cannot.
 */
export class BinaryStrings {
  /** How many resources there were when each text first appeared. Those cannot have been declared with it. */
  private readonly since = new Map<string, number>();

  constructor(private readonly context: Context) {}

  add(text: string): void {
    if (text !== '' && !this.since.has(text)) this.since.set(text, this.context.catalog.resources.length);
  }

  /** A parameter's value as Puppet would send it. */
  restore(resource: Resource, parameter: string, value: Value): Value {
    if (this.since.size === 0 || OUTPUT_PARAMETERS.get(resource.type) !== parameter) return value;
    if (isArray(value)) return value.map((item) => this.restore(resource, parameter, item));
    if (typeof value !== 'string') return value;
    const since = this.since.get(value);
    const isBinary = since !== undefined && this.context.catalog.resources.includes(resource, since);
    return isBinary ? new Binary(stringToBytes(value)) : value;
  }
}
