import { defineFunction, type SignatureDefinition } from '../../builtins/define.ts';
import { PuppetError } from '../../errors.ts';
import type { CallSite, PuppetFunction } from '../../evaluation/context.ts';
import type { Value } from '../../values/value.ts';
import { IntegerType, TupleType, generalize, inferType, parseType } from '../index.ts';

export interface ConstructorDefinition {
  /** Puppet's name for the function, which its messages quote. */
  readonly name: string;
  readonly overloads: readonly SignatureDefinition[];
  /** Overloads that are tried last, and only fail with a better message. */
  readonly refusals?: readonly SignatureDefinition[];
}

function tupleOf({ params }: SignatureDefinition): TupleType {
  const types = params.map((param) => parseType(param.slice(0, param.lastIndexOf(' $'))));
  const required = params.filter((param) => !param.endsWith('?')).length;
  return new TupleType(types, new IntegerType(required, params.length));
}

/** The `new` of one kind of type. */
export class Constructor {
  private readonly function: PuppetFunction;
  private tuples: readonly TupleType[] | undefined;

  constructor(private readonly definition: ConstructorDefinition) {
    this.function = defineFunction(definition.name, ...definition.overloads, ...(definition.refusals ?? []));
  }

  get signatures(): readonly TupleType[] {
    return (this.tuples ??= this.definition.overloads.map(tupleOf));
  }

  call(args: readonly Value[], site: CallSite): Value {
    return this.function.call(args, site);
  }
}

export function notConvertible(value: Value, target: string): PuppetError {
  const subject =
    typeof value === 'string' ? `The string '${value}'` : `Value of type ${generalize(inferType(value)).toString()}`;
  return new PuppetError(`${subject} cannot be converted to ${target}`);
}

/** Says that the first argument cannot be converted, provided that the others fit. */
export function refusal(target: string, ...options: string[]): SignatureDefinition {
  return {
    params: ['Any $from', ...options],
    run([from]: readonly [Value]) {
      throw notConvertible(from, target);
    },
  };
}
