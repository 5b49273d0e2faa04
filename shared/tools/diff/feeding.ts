import { isDeepStrictEqual } from 'node:util';
import type { Resource } from '../../compiler/catalog/resource.ts';
import { asPuppetError, compileWith } from '../../compiler/compile.ts';
import type { Environment } from '../../compiler/environment/environment.ts';
import type { Compiler } from '../../compiler/evaluation/compiler.ts';
import { evaluateNode } from '../../compiler/evaluation/evaluate-node.ts';
import type { Outside } from '../../compiler/evaluation/outside.ts';
import type { ClassifiedNode } from '../../compiler/node.ts';
import { isNamedLikeSecret } from '../../language/values/redaction.ts';
import { watchingSecrets, type SecretWatcher } from '../../language/values/sensitive.ts';
import { altered } from '../../stage/secrets/alteration.ts';
import { isContainer } from '../graph/steps.ts';
import { hiddenValues } from './hidden.ts';
import type { Snapshot } from './snapshot.ts';

/** A parameter of a class or a defined type. */
export interface Argument {
  readonly resource: Resource;
  readonly name: string;
}

/** Each test is a compile. What is still in doubt after these counts as feeding. */
const MAX_TESTS = 12;

/** Has the node evaluate the defined types that it exports, as their collectors will. */
function realizeExports({ catalog }: Compiler): boolean {
  const exported = catalog.resources.filter((one) => one.exported && one.virtual && isContainer(one));
  for (const resource of exported) resource.virtual = false;
  return exported.length > 0;
}

/** Finds the parameters that feed a hidden value, by compiling again with some altered and seeing if one moves. */
export class Feeding {
  private testsLeft = MAX_TESTS;
  private readonly answers = new Map<string, Argument[]>();
  private readonly baselines = new Map<boolean, { values: string[]; isWhole: boolean }>();

  constructor(
    private readonly environment: Environment,
    private readonly open: () => { node: ClassifiedNode; outside: Outside },
    private readonly snapshot: Snapshot,
  ) {}

  /** The same question again costs no compile. */
  among(candidates: readonly Argument[]): Argument[] {
    const key = JSON.stringify(candidates.map(({ resource, name }) => [resource.ref, name]));
    const found = this.answers.get(key) ?? this.find(candidates);
    this.answers.set(key, found);
    return found;
  }

  private find(candidates: readonly Argument[]): Argument[] {
    this.testsLeft = MAX_TESTS;
    if (!this.baselines.has(false))
      this.baselines.set(false, { values: hiddenValues(this.snapshot.catalog), isWhole: true });
    const alterable = candidates.filter(({ resource, name }) => {
      const value = resource.get(name) ?? null;
      return altered(value) !== value;
    });
    return [false, true].flatMap((isExported) => {
      const some = alterable.filter(({ resource }) => resource.virtual === isExported);
      if (some.length === 0) return [];
      const baseline = this.baselines.get(isExported) ?? this.compile([], isExported);
      this.baselines.set(isExported, baseline);
      const feeding = baseline.values.length === 0 ? [] : this.search(some, isExported);
      // An export may need what only its collectors have, and then its parameters' names are all that is known.
      return baseline.isWhole ? feeding : [...feeding, ...some.filter(({ name }) => isNamedLikeSecret(name))];
    });
  }

  private search(some: readonly Argument[], isExported: boolean): readonly Argument[] {
    if (this.testsLeft-- <= 0) return some;
    if (isDeepStrictEqual(this.compile(some, isExported).values, this.baselines.get(isExported)?.values)) return [];
    const half = some.length >> 1;
    return half === 0 ? some : [some.slice(0, half), some.slice(half)].flatMap((part) => this.search(part, isExported));
  }

  private compile(some: readonly Argument[], realizesExports: boolean): { values: string[]; isWhole: boolean } {
    const names = new Set(some.map(({ resource, name }) => `${resource.ref} ${name}`));
    const watcher: SecretWatcher = {
      made: (value) => value,
      bound: (callee, name, value) => (names.has(`${callee} ${name}`) ? altered(value) : value),
      forgives: () => true,
    };
    const { node, outside } = this.open();
    return watchingSecrets(watcher, () =>
      compileWith(this.environment, node, outside, (compiler) => {
        if (realizesExports) compiler.collectors.push({ collect: realizeExports });
        try {
          evaluateNode(compiler);
          return { values: hiddenValues(compiler.catalog), isWhole: true };
        } catch (error) {
          if (!asPuppetError(error)) throw error;
          return { values: hiddenValues(compiler.catalog), isWhole: false };
        }
      }),
    );
  }
}
