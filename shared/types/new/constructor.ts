import { defineFunction, type SignatureDefinition } from '../../builtins/define.ts';
import { PuppetError } from '../../errors.ts';
import type { CallSite, PuppetFunction } from '../../evaluation/context.ts';
import type { Value } from '../../values/value.ts';
import { IntegerType, TupleType, generalize, inferType, parseType } from '../index.ts';

/** An overload that is tried last, and only says why the call fails. */
export interface Refusal {
  readonly params: readonly string[];
  explain(args: readonly (Value | undefined)[]): string;
}

export interface ConstructorDefinition {
  /** Puppet's name for the function, which its messages quote. */
  readonly name: string;
  readonly overloads: readonly SignatureDefinition[];
  readonly refusals?: readonly Refusal[];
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
    const { name, overloads, refusals = [] } = definition;
    const failing = refusals.map(({ params, explain }): SignatureDefinition => ({
      params,
      run(args) {
        throw new PuppetError(`'${name}' ${explain(args)}`);
      },
    }));
    this.function = defineFunction(name, ...overloads, ...failing);
  }

  get signatures(): readonly TupleType[] {
    return (this.tuples ??= this.definition.overloads.map(tupleOf));
  }

  call(args: readonly Value[], site: CallSite): Value {
    return this.function.call(args, site);
  }
}

export function notConvertible(value: Value, target: string): string {
  const subject =
    typeof value === 'string' ? `The string '${value}'` : `Value of type ${generalize(inferType(value)).toString()}`;
  return `${subject} cannot be converted to ${target}`;
}

/** Says that the first argument cannot be converted, provided that the others fit. */
export function refusal(target: string, ...options: string[]): Refusal {
  return { params: ['Any $from', ...options], explain: ([from]: readonly [Value]) => notConvertible(from, target) };
}
