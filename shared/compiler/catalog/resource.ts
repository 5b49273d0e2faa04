import type { Location } from '../../base/source.ts';
import { Hash } from '../../language/values/hash.ts';
import { rubyToString } from '../../language/values/inspect.ts';
import { flatten, isArray, type Value } from '../../language/values/value.ts';
import type { Encodings } from './binary-strings.ts';
import { RELATIONSHIP_METAPARAMETERS, type ResourceSchema } from './resource-type.ts';
import { Tags } from './tags.ts';

export type ResourceKind = 'compilable_type' | 'defined_type' | 'class' | 'unknown';

/** The class, defined type or node whose code set something. It decides who may override that. */
export interface Origin {
  readonly name: string;
}

/** One attribute and its value. Several resources can share one. */
export interface Parameter {
  readonly name: string;
  readonly value: Value;
  readonly origin: Origin | undefined;
  readonly location: Location | undefined;
  /** Written with `+>`. */
  readonly appends: boolean;
  /** Only in a compile that watches its strings. */
  readonly encodings?: Encodings;
}

/** One state of a resource that many compiles declare. What follows from its type, title and parameters can be kept by it. */
export interface Unchanged {
  /** Names and values in turn. */
  readonly parameters: readonly Value[];
  json?: string;
}

/** Shared by all compiles that declare one resource. */
export interface Lineage {
  latest?: Unchanged;
}

/** Belongs to one compile. Overrides and defaults may change it until the catalog is finished. */
export class Resource {
  readonly type: string;
  readonly title: string;
  readonly parameters = new Map<string, Parameter>();
  readonly tags = new Tags();
  /** The resources with a containment edge to this one, and those that it has an edge to. */
  readonly containers: Resource[] = [];
  contents: Resource[] | undefined = undefined;
  sensitiveParameters: string[] | undefined = undefined;
  kind: ResourceKind = 'unknown';
  virtual = false;
  exported = false;
  /** Present if other compiles declare this very resource. */
  lineage: Lineage | undefined = undefined;
  /** Set on a finished catalog's resource, if others have had or may have the same parameters. */
  unchanged: Unchanged | undefined = undefined;
  private reference: string | undefined = undefined;
  private isWholeName: boolean | undefined = undefined;

  constructor(
    readonly schema: ResourceSchema,
    /** `create_resources` takes any value for a title, and `$title` then keeps its type. */
    readonly writtenTitle: Value,
    readonly origin: Origin | undefined,
    readonly location: Location | undefined,
  ) {
    this.type = schema.typeName;
    this.title = typeof writtenTitle === 'string' ? writtenTitle : rubyToString(writtenTitle);
  }

  get ref(): string {
    return (this.reference ??= `${this.type}[${this.title}]`);
  }

  /** Class[main] or Stage[main]. */
  get isMain(): boolean {
    return this.title === 'main' && (this.type === 'Class' || this.type === 'Stage');
  }

  /** A title that is not a string, which in Puppet `main` is not, gives no tag and never stands in for the namevar. */
  get hasStringTitle(): boolean {
    return typeof this.writtenTitle === 'string' && !this.isMain;
  }

  /** As most resources are: the title alone names it. */
  get isNamedByTitle(): boolean {
    const { parameters, schema } = this;
    if (!this.hasStringTitle || parameters.has('name') || parameters.has(schema.namevar)) return false;
    return (this.isWholeName ??= schema.isWholeName(this.title));
  }

  get(name: string): Value | undefined {
    return name === 'title' ? this.writtenTitle : this.parameters.get(name)?.value;
  }

  set(name: string, value: Value): void {
    this.setParameter({ name, value, origin: this.origin, location: undefined, appends: false });
  }

  setParameter(parameter: Parameter): void {
    const { name, value } = parameter;
    if (name === 'tag') this.tags.add(value instanceof Hash ? [...value] : value);
    this.parameters.set(name, parameter);
  }

  /** The attributes that the title gives and the parameters that are not `undef`. */
  attributes(): Map<string, Value> {
    const attributes = this.schema.parseTitle(this.title);
    this.forEachParameter((value, name) => attributes.set(name, value));
    return attributes;
  }

  /** As `sentAttributes().forEach`, and for most resources much quicker. */
  forEachSent(visit: (value: Value, name: string) => void): void {
    if (this.isNamedByTitle) this.forEachParameter(visit);
    else this.sentAttributes().forEach(visit);
  }

  /** The attributes that leave the compiler: `name` sets the namevar, which is left out if the title gives it. */
  sentAttributes(): Map<string, Value> {
    const { namevar } = this.schema;
    const attributes = this.attributes();
    const name = attributes.get('name');
    if (name !== undefined && namevar !== 'name') {
      attributes.delete('name');
      attributes.set(namevar, name);
    }
    if (attributes.get(namevar) === this.title && this.hasStringTitle) attributes.delete(namevar);
    return attributes;
  }

  toHash(): Hash {
    return new Hash(this.attributes());
  }

  private forEachParameter(visit: (value: Value, name: string) => void): void {
    for (const { name, value } of this.parameters.values()) {
      if (value === null) continue;
      const references = isArray(value) && RELATIONSHIP_METAPARAMETERS.has(name);
      visit(references ? flatten(value).filter((item) => item !== null) : value, name);
    }
  }
}

/** The same function, which is run once for all resources that are one `Unchanged`. */
export function onceIfUnchanged<T extends object | string>(work: (resource: Resource) => T): (resource: Resource) => T {
  const results = new WeakMap<Unchanged, T>();
  return (resource) => {
    const { unchanged } = resource;
    let result = unchanged && results.get(unchanged);
    if (result !== undefined) return result;
    result = work(resource);
    if (unchanged) results.set(unchanged, result);
    return result;
  };
}
