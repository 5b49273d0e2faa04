import type { Context, Scope } from '../evaluation/context.ts';
import { containerScope, type ContainerScope, type Locals } from '../evaluation/scope.ts';
import { Hash } from '../values/hash.ts';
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

const baseOf = (scope: ContainerScope) => (scope.container.parent === undefined ? undefined : scope.parent);

/** Unlike `$name`, this sees no parameters while their defaults are evaluated, and sees past a base class's `undef`. */
function visible(scope: ContainerScope | undefined, name: string): Value | undefined {
  if (!scope) return undefined;
  for (let locals = scope.locals; locals; locals = locals.outer) {
    const value = locals.binding ? undefined : locals.variables.get(name);
    if (value !== undefined) return value ?? undefined;
  }
  const value = scope.variables.get(name);
  if (value !== undefined) return value ?? undefined;
  return visible(baseOf(scope), name) ?? visible(scope.parent?.global, name);
}

/** The value of `@name` in a template; absent if it is not set, as for a variable that is `undef`. */
export function templateVariable(scope: Scope, name: string): Value | undefined {
  const value = visible(containerScope(scope), name);
  if (value !== undefined) return value;
  const original = scope.context.service(RenamedVariables).names.get(name);
  return original === undefined ? undefined : visible(containerScope(scope), original);
}

/** Every variable that a template has, under its own name. */
export const templateVariables = (scope: Scope): Hash => scopeVariables(scope, true, false);

/** Ruby's `scope.to_hash`. `withUndef` holds for the scope's own variables only. */
export function scopeVariables(given: Scope, recursive: boolean, withUndef: boolean): Hash {
  const scope = containerScope(given);
  const base = baseOf(scope);
  const hash = recursive && scope.parent ? templateVariables(scope.parent.global) : new Hash();
  if (recursive && base) templateVariables(base).forEach((value, name) => hash.set(name, value));
  const add = (value: Value, name: string): unknown =>
    value === null && !withUndef ? hash.delete(name) : hash.set(name, value);
  const addLocals = (locals: Locals | undefined): void => {
    if (locals) addLocals(locals.outer);
    if (locals && !locals.binding) locals.variables.forEach(add);
  };
  scope.variables.forEach(add);
  addLocals(scope.locals);
  return hash;
}
