import { Binary } from '../values/binary.ts';
import { stringToBytes } from '../values/bytes.ts';
import { isArray, type Value } from '../values/value.ts';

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
  private readonly texts = new Set<string>();

  add(text: string): void {
    if (text !== '') this.texts.add(text);
  }

  /** A parameter's value as Puppet would send it. */
  restore(resourceType: string, parameter: string, value: Value): Value {
    return this.texts.size > 0 && OUTPUT_PARAMETERS.get(resourceType) === parameter ? this.convert(value) : value;
  }

  private convert(value: Value): Value {
    if (isArray(value)) return value.map((item) => this.convert(item));
    return typeof value === 'string' && this.texts.has(value) ? new Binary(stringToBytes(value)) : value;
  }
}
