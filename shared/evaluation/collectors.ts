import { PuppetError } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import type { Location } from '../syntax/source.ts';
import { RichValue, type Value } from '../values/value.ts';
import { compileAttributes } from './attributes.ts';
import type { Compiler } from './compiler.ts';
import type { DeclaredResource } from './declared-resource.ts';
import { located, type Closure } from './expressions.ts';
import { applyOverride, type Override } from './overrides.ts';
import { compileQuery, type Query } from './queries.ts';
import { NO_STORECONFIGS } from './resources.ts';
import type { ContainerScope } from './scope.ts';

/** Realizes resources, in as many rounds as new ones keep appearing. */
export interface Collector {
  /** Whether it found any that it had not found before. */
  collect(compiler: Compiler): boolean;
  /** Throws if something that it had to find is missing. */
  assertSatisfied?(): void;
}

/** The value of `Type <| … |>`, which a relationship can take. */
export class QueryCollector extends RichValue implements Collector {
  readonly collected = new Set<DeclaredResource>();
  /** In `A -> B <| |> -> C`, what stands before C if B is empty. */
  alternative: readonly Value[] = [];

  constructor(
    private readonly type: string,
    private readonly query: Query,
    private readonly override: Override | undefined,
    private readonly scope: ContainerScope,
  ) {
    super();
  }

  collect(compiler: Compiler): boolean {
    const found = compiler.catalog
      .ofType(this.type)
      .filter((resource) => !this.collected.has(resource) && !resource.isMain && this.query(resource));
    if (found.length === 0) return false;
    const override = this.override && this.withDefaults(this.override);
    if (override) compiler.overriders.add(override.origin);
    for (const resource of found) {
      resource.virtual = false;
      this.collected.add(resource);
      if (override) applyOverride(resource, override, compiler);
    }
    return true;
  }

  toString(): string {
    return `Catalog-Collector[${this.type}]`;
  }

  /** The resource defaults in force where the collector stands are part of its override. */
  private withDefaults(override: Override): Override {
    const defaults = [...(this.scope.defaultsFor(this.type)?.values() ?? [])];
    const unset = defaults.filter(({ name }) => !override.parameters.some((parameter) => parameter.name === name));
    return { ...override, parameters: [...override.parameters, ...unset] };
  }
}

/** What `realize` leaves to be done. */
export class ReferenceCollector implements Collector {
  constructor(
    private references: readonly string[],
    private readonly location: Location,
  ) {}

  collect({ catalog }: Compiler): boolean {
    const before = this.references.length;
    this.references = this.references.filter((reference) => {
      const resource = catalog.findByReference(reference);
      if (resource) resource.virtual = false;
      return !resource;
    });
    return this.references.length < before;
  }

  assertSatisfied(): void {
    if (this.references.length === 0) return;
    throw new PuppetError(`Failed to realize virtual resources ${this.references.join(', ')}`, this.location);
  }
}

export function compileCollect(node: ast.Collect): Closure {
  const typeName = node.type.kind === 'typeName' ? node.type.name.toLowerCase() : '';
  const query = compileQuery(node.query);
  const attributes = node.attributes.length > 0 ? compileAttributes(node.attributes) : undefined;
  return (scope) => {
    const { context } = scope;
    try {
      if (typeName === 'class') throw new PuppetError('Classes cannot be collected');
      const type = context.resourceType(typeName);
      const override = attributes && { parameters: attributes(scope), origin: scope.container, location: node };
      const collector = new QueryCollector(type.typeName, query(scope), override, scope);
      if (node.exported) context.warnOnce('storeconfigs', NO_STORECONFIGS, node);
      else context.collectors.push(collector);
      return collector;
    } catch (error) {
      throw located(error, node);
    }
  };
}
