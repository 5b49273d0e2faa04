import { PuppetError } from '../errors.ts';
import { rubyToString } from '../values/inspect.ts';
import { isArray, type Value } from '../values/value.ts';

const ASCII_TAG = /^\w[\w:.-]*$/;
const TAG = /^[\p{Alphabetic}\p{Nd}_][\p{Alphabetic}\p{Nd}_:.-]*\n?$/u;

const isValidTag = (text: string): boolean => ASCII_TAG.test(text) || TAG.test(text);

/** Tags are lower case, and `a::b` brings `a` and `b` with it. */
export class Tags {
  private readonly names = new Set<string>();

  has(name: string): boolean {
    return this.names.has(name);
  }

  [Symbol.iterator](): SetIterator<string> {
    return this.names.values();
  }

  /** Takes a tag or an array of them. */
  add(value: Value): void {
    if (isArray(value)) {
      for (const item of value) this.add(item);
    } else if (value !== null) {
      const name = typeof value === 'string' ? value : rubyToString(value);
      if (!this.addIfValid(name)) throw new PuppetError(`Invalid tag '${name.toLowerCase()}'`);
    }
  }

  addIfValid(text: string): boolean {
    if (!isValidTag(text)) return false;
    const name = text.toLowerCase();
    this.names.add(name);
    if (name.includes('::')) for (const segment of name.replace(/(::)+$/, '').split('::')) this.names.add(segment);
    return true;
  }

  merge(other: Tags): void {
    for (const name of other.names) this.names.add(name);
  }
}
