import { PuppetError } from '../errors.ts';
import type { CallSite, Lambda } from '../evaluation/context.ts';
import { Hash } from '../values/hash.ts';
import { HostObject } from '../values/host-object.ts';
import { PuppetObject } from '../values/object.ts';
import { Uri } from '../values/uri.ts';
import type { Value } from '../values/value.ts';
import { unalias } from './alias.ts';
import { CallableType, acceptsArguments } from './callable.ts';
import { parseType } from './interpret.ts';
import { assertInstance } from './mismatch.ts';
import { baseObjectType } from './object-extension.ts';
import type { ObjectType } from './object-type.ts';
import { URI_PARTS } from './rich.ts';
import { describeSignatures, type Signature } from './signatures.ts';
import type { PType } from './type.ts';
import { VariantType } from './unions.ts';

function chooseSignature(
  label: string,
  signatures: readonly Signature[],
  args: readonly Value[],
  lambda?: Lambda,
): number {
  const index = signatures.findIndex(({ type }) => acceptsArguments(type, args, lambda));
  if (index < 0) throw new PuppetError(describeSignatures(label, signatures, args, lambda));
  return index;
}

function instantiate(type: ObjectType, given: (name: string, position: number) => Value | undefined): PuppetObject {
  const values = type.givenAttributes.map(({ name, value: fallback = null }, position): [string, Value] => {
    const value = given(name, position);
    return [name, value === undefined ? fallback : value];
  });
  return new PuppetObject(type, new Map(values));
}

/** `new` for an Object type: the arguments are a hash of attributes, or the attributes in order. */
export function createObject(type: PType, args: readonly Value[], _site?: CallSite): PuppetObject {
  const base = baseObjectType(unalias(type));
  if (!base) throw new PuppetError(`Creation of new instance of type '${type.toString()}' is not supported`);
  const [first] = args;
  const byName = chooseSignature(`new_${base.name}`, base.constructors, args) === 0 && first instanceof Hash;
  return instantiate(base, (name, position) => (byName ? first.get(name) : args[position]));
}

/** An instance from a hash of attributes, never from a first attribute that is a hash. */
export function createObjectFromHash(type: ObjectType, hash: Value): PuppetObject {
  const shape = type.constructors[0]?.type.parameters?.typeAt(0);
  if (shape) assertInstance(`${type.name} initializer`, shape, hash);
  return createObject(type, [hash]);
}

function overloadsOf(type: PType): Signature[] {
  const actual = unalias(type);
  if (actual instanceof VariantType) return actual.types.flatMap(overloadsOf);
  return actual instanceof CallableType ? [{ type: actual, names: [] }] : [];
}

/** `$receiver.name(args)` where the value has a member of that name; otherwise `undefined`. */
export function callMember(
  receiver: Value,
  name: string,
  args: readonly Value[],
  site: CallSite,
  lambda?: Lambda,
): Value | undefined {
  if (receiver instanceof Uri) return URI_PARTS.includes(name) ? receiver.part(name) : undefined;
  if (!(receiver instanceof HostObject)) return undefined;
  const member = baseObjectType(receiver.type)?.member(name);
  if (!member) return undefined;
  const type = member.feature === 'function' ? member.type : parseType('Callable[0, 0]');
  chooseSignature(member.label, overloadsOf(type), args, lambda);
  return receiver.invoke(name, args, site, lambda);
}
