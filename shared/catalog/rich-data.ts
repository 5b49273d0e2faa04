import { PuppetError, UnsupportedError } from '../errors.ts';
import type { CallSite } from '../evaluation/context.ts';
import { RubySymbol } from '../ruby/symbol.ts';
import { ObjectType, TypeReferenceType, createObject, parseType, typeLabel } from '../types/index.ts';
import { newInstance } from '../types/new/index.ts';
import { PType } from '../types/type.ts';
import { Binary } from '../values/binary.ts';
import { isBinaryString, isText, stringToBytes } from '../values/bytes.ts';
import { Hash } from '../values/hash.ts';
import { PuppetIterator } from '../values/iterator.ts';
import { PuppetObject } from '../values/object.ts';
import { regexpText } from '../values/regexp-text.ts';
import { Regexp } from '../values/regexp.ts';
import { SemVerRange } from '../values/semver-range.ts';
import { SemVer } from '../values/semver.ts';
import { Sensitive } from '../values/sensitive.ts';
import { Timespan } from '../values/timespan.ts';
import { Timestamp } from '../values/timestamp.ts';
import { Uri } from '../values/uri.ts';
import { DEFAULT, Float, isArray, type RichValue, type Value } from '../values/value.ts';
import { PcoreObject, fromPcore } from './rich-types.ts';

const TYPE_KEY = '__ptype';
const VALUE_KEY = '__pvalue';

/** Far beyond what JSON allows: only a value that contains itself gets there. */
const MAX_DEPTH = 500;

const tagged = (name: string): Hash => new Hash().set(TYPE_KEY, name);
const wrapped = (name: string, value: Value): Hash => tagged(name).set(VALUE_KEY, value);

/** The name of a value's type, if `new` can make the value from its text. */
function textualType(value: RichValue): string | undefined {
  if (value instanceof Binary) return 'Binary';
  if (value instanceof Timestamp) return 'Timestamp';
  if (value instanceof Timespan) return 'Timespan';
  if (value instanceof SemVer) return 'SemVer';
  if (value instanceof SemVerRange) return 'SemVerRange';
  return value instanceof Uri ? 'URI' : undefined;
}

function encodeString(text: string): Value {
  if (isText(text)) return text;
  if (isBinaryString(text)) return wrapped('Binary', new Binary(stringToBytes(text)).toString());
  throw new PuppetError(
    'Could not render to rich_data_json: a string is not valid UTF-8. Read a binary file with binary_file(), not file()',
  );
}

/** Maps the items of an array, and gives the array itself if none changes. */
function mapItems(items: readonly Value[], change: (item: Value) => Value): readonly Value[] {
  let copy: Value[] | undefined;
  items.forEach((item, i) => {
    const changed = change(item);
    if (changed !== item) (copy ??= [...items])[i] = changed;
  });
  return copy ?? items;
}

function mapValues(hash: Hash, change: (item: Value) => Value): Hash {
  let copy: Hash | undefined;
  hash.forEach((item, key) => {
    const changed = change(item);
    if (changed !== item) (copy ??= hash.copy()).set(key, changed);
  });
  return copy ?? hash;
}

function hasPlainKeys(hash: Hash): boolean {
  for (const key of hash.keys()) if (typeof key !== 'string' || key === TYPE_KEY) return false;
  return true;
}

class Encoder {
  private depth = 0;

  constructor(private readonly warn: (message: string) => void) {}

  /** Every array, hash and rich value passes here once, so this is where a repeat can become a local reference. */
  readonly encode = (value: Value): Value => {
    if (typeof value === 'string') return encodeString(value);
    if (typeof value !== 'object' || value === null || value instanceof Float) return value;
    if (++this.depth > MAX_DEPTH) {
      throw new PuppetError('Endless recursion detected: a value that contains itself cannot go into a catalog');
    }
    const data = isArray(value)
      ? mapItems(value, this.encode)
      : value instanceof Hash
        ? this.hash(value)
        : this.rich(value);
    this.depth--;
    return data;
  };

  private hash(hash: Hash): Value {
    return hasPlainKeys(hash) ? mapValues(hash, this.encode) : wrapped('Hash', [...hash].flat().map(this.encode));
  }

  private object(name: string, attributes: Hash): Value {
    return tagged(name).merge(mapValues(attributes, this.encode));
  }

  private rich(value: RichValue): Value {
    if (value instanceof Sensitive) return wrapped('Sensitive', this.encode(value.unwrap()));
    if (value instanceof PuppetObject) return this.object(value.type.name, value.initHash());
    if (value instanceof PType) return this.rich(PcoreObject.of(value));
    if (value instanceof PcoreObject) return this.object(value.name, value.attributes);
    if (value instanceof Regexp) return wrapped('Regexp', regexpText(value.source));
    if (value instanceof RubySymbol) return value.name;
    if (value === DEFAULT) return tagged('Default');
    if (value instanceof PuppetIterator) throw new PuppetError('An Iterator cannot go into a catalog');
    const [name, text] = [textualType(value), value.toString()];
    if (name !== undefined) return wrapped(name, text);
    this.warn(`contains a ${typeLabel(value)} value. It will be converted to the String '${text}'`);
    return text;
  }
}

/**
 * A value as a catalog holds it: plain data, in which a hash with the key `__ptype` stands for a rich value. Plain data
 * is not copied. A warning continues a sentence that starts with the value's place.
 */
export function toRichData(value: Value, warn: (message: string) => void): Value {
  if (typeof value === 'string') return encodeString(value);
  return typeof value === 'object' ? new Encoder(warn).encode(value) : value;
}

function decodeHash(items: Value | undefined): Hash {
  if (!isArray(items) || items.length % 2 !== 0)
    throw new PuppetError('In rich data, a Hash needs keys and values in turn');
  return new Hash(items.flatMap((key, i) => (i % 2 === 0 ? [[key, items[i + 1] ?? null] as const] : [])));
}

/** The entries of `data` are decoded already. */
function decodeTagged(tag: string | PType, data: Hash, site: CallSite): Value {
  const value = data.get(VALUE_KEY);
  if (tag === 'Hash') return decodeHash(value);
  if (tag === 'Sensitive') return new Sensitive(value ?? null);
  if (tag === 'Default') return DEFAULT;
  if (tag === 'Symbol' && typeof value === 'string') return RubySymbol.of(value);
  if (tag === 'LocalRef') throw new UnsupportedError('Local references in rich data are not supported');
  const content = value === undefined ? new Hash([...data].filter(([key]) => key !== TYPE_KEY)) : value;
  const builtIn =
    typeof tag === 'string' && content instanceof Hash ? fromPcore(tag, content, site.scope.context) : undefined;
  if (builtIn !== undefined) return builtIn;
  const type = typeof tag === 'string' ? parseType(tag, site.scope.context) : tag;
  if (type instanceof TypeReferenceType) throw new PuppetError(`Rich data names the unknown type '${tag.toString()}'`);
  if (typeof content === 'string') return newInstance(type, [content], site);
  if (content instanceof Hash && type instanceof ObjectType)
    return createObject(type, content.size > 0 ? [content] : [], site);
  throw new PuppetError(`Cannot create a ${type.name} from the ${typeLabel(content)} in rich data`);
}

/** The reverse of `toRichData`. */
export function fromRichData(data: Value, site: CallSite): Value {
  const decode = (item: Value): Value => {
    if (isArray(item)) return mapItems(item, decode);
    if (!(item instanceof Hash)) return item;
    const hash = mapValues(item, decode);
    const tag = hash.get(TYPE_KEY);
    return typeof tag === 'string' || tag instanceof PType ? decodeTagged(tag, hash, site) : hash;
  };
  return decode(data);
}
