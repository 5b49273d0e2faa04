import type { Context, Scope } from '../evaluation/context.ts';
import type { Value } from '../values/value.ts';

export const instanceVariableName = (name: string): string => name.replace(/\W/g, '_');

/** Facts and node parameters with names such as `a-b`, which a template knows as `@a_b`. */
class RenamedVariables {
  readonly names = new Map<string, string>();

  constructor({ node }: Context) {
    for (const name of [...node.facts.keys(), ...node.parameters.keys()]) {
      if (typeof name === 'string' && /\W/.test(name)) this.names.set(instanceVariableName(name), name);
    }
  }
}

/** The value of `@name` in a template; absent if it is not set, as for a variable that is `undef`. */
export function templateVariable(scope: Scope, name: string): Value | undefined {
  const value = scope.lookup(name);
  if (value !== undefined) return value ?? undefined;
  const original = scope.context.service(RenamedVariables).names.get(name);
  return original === undefined ? undefined : (scope.lookup(original) ?? undefined);
}
