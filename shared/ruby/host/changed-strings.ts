import { UnsupportedError } from '../../errors.ts';
import type { ContainerScope } from '../../evaluation/scope.ts';
import { Hash } from '../../values/hash.ts';
import { isArray, type Value } from '../../values/value.ts';

function holds(value: Value, text: string): boolean {
  if (isArray(value)) return value.some((item) => holds(item, text));
  return value instanceof Hash ? holds([...value.values()], text) : value === text;
}

const heldTwice = (places: string): UnsupportedError =>
  new UnsupportedError(
    `Ruby changed a string in place, and its text is held more than once (${places}), so it is not known which would change; work on a copy`,
  );

/** Every table of variables that code may yet read, with the scope that it belongs to. */
function variableTables(scope: ContainerScope): Map<Map<string, Value>, ContainerScope> {
  const tables = new Map<Map<string, Value>, ContainerScope>();
  for (const start of [scope, ...scope.context.classScopes.values()]) {
    for (let owner: ContainerScope | undefined = start; owner; owner = owner.parent) {
      tables.set(owner.variables, owner);
      for (let locals = owner.locals; locals; locals = locals.outer) tables.set(locals.variables, owner);
    }
  }
  return tables;
}

/**
 * Follows a `strip!` or `<<` on a string that Ruby was given. In Puppet it changes every variable and parameter that
 * holds that very string. Our strings have no identity, so the change is made only where one variable has the text.
 */
export function changeString(scope: ContainerScope, before: string, after: string): void {
  const holders = [...variableTables(scope)].flatMap(([table, owner]) =>
    [...table].filter(([, value]) => holds(value, before)).map(([name, value]) => ({ table, owner, name, value })),
  );
  const [holder] = holders;
  const own = holder?.owner.resource.parameters.get(holder.name);
  const inCatalog = scope.context.catalog.resources.some(({ title, parameters }) => {
    return title === before || [...parameters.values()].some((other) => other !== own && holds(other.value, before));
  });
  if (inCatalog || holders.length > 1 || (holder && holder.value !== before)) {
    const names = holders.slice(0, 3).map(({ name }) => `$${name}`);
    const places = [...new Set(names), ...(inCatalog ? ['the catalog'] : [])].join(', ');
    throw heldTwice(places);
  }
  holder?.table.set(holder.name, after);
  if (own?.value === before) holder?.owner.resource.setParameter({ ...own, value: after });
}

/** A string that is changed inside an array or a hash changes there, which is right only if nothing else has it. */
export function assertHeldOnce(scope: ContainerScope, before: string): void {
  const seen = new Set<Value>();
  const places: string[] = [];
  const search = (value: Value, place: string): void => {
    if (value === before) places.push(place);
    if (!(isArray(value) || value instanceof Hash) || seen.has(value)) return;
    seen.add(value);
    for (const item of new Set(value.values())) search(item, place);
  };
  for (const table of variableTables(scope).keys()) table.forEach((value, name) => search(value, `$${name}`));
  for (const { parameters } of scope.context.catalog.resources) {
    parameters.forEach(({ value }) => search(value, 'the catalog'));
  }
  if (places.length > 1) throw heldTwice([...new Set(places)].slice(0, 4).join(', '));
}
