import type { RegexpMatch } from '../../../language/regexp/matcher.ts';
import { withLeaves } from '../../../language/values/leaves.ts';
import type { Value } from '../../../language/values/value.ts';
import type { Scope } from '../scope.ts';

/**
 * Finds out one thing about a compile, and changes nothing. Like an `Action`, it is kept for other compiles, so it must
 * be a function of a module's top level, which holds on to nothing.
 */
export type Question = (scope: Scope, subject: string, detail: string) => Value | undefined;
export type Action<Argument, Result = unknown> = (scope: Scope, argument: Argument) => Result;

/** The scopes that a statement can name in any compile. Functions and templates run in the last two. */
export type Where = 'own' | 'global' | 'top';

export const scopeAt = (where: Where, own: Scope): Scope =>
  where === 'own' ? own : where === 'global' ? own.global : own.context.topScope;

/** Something that a statement read. */
export interface Read {
  readonly question: Question;
  readonly where: Where;
  readonly subject: string;
  readonly detail: string;
  /** If the answer is a hash, the keys that lead to all that was used of it. */
  path: string[] | undefined;
  value: Value | undefined;
}

/** Something that a statement did. */
export interface Effect {
  readonly action: Action<never>;
  readonly where: Where;
  readonly argument: unknown;
}

const MAX_STEPS = 5000;

const assignAll: Action<ReadonlyMap<string, Value>> = (scope, variables) => scope.assignAll(variables);

/**
 * What the statement under way has read and done. All of a compile's state that has no `Question` or `Action` ends the
 * recording when it is touched, and the statement is then not kept.
 */
export class Recording {
  readonly reads: Read[] = [];
  /** The reads of the catalog that came after an effect, which may have changed it. */
  readonly lateReads = new Map<number, Read[]>();
  readonly effects: Effect[] = [];
  /** The values in the effects. */
  readonly outputs: Value[] = [];
  /** The texts that came out of a function or went into a variable, where a search for secrets may alter them. */
  readonly passed = new Set<string>();
  /** The read that gave the value of the last variable, or of the last key under it. */
  latest: Read | undefined;
  /** Whether it holds only where the global scope is the top scope. */
  needsGlobalTop = false;
  /** How many calls were under way when it began. */
  readonly depth: number;
  /** Whether it is of a whole class or defined type, whose variables are then noted all at once, at its end. */
  isWhole = false;
  private readonly assigned = new Set<string>();
  private readonly oldMatches: readonly (RegexpMatch | undefined)[];

  /** `outerLocals` are the names of the lambdas' variables that the global scopes have just now. */
  constructor(
    readonly own: Scope,
    private readonly outerLocals: ReadonlySet<string> | undefined,
  ) {
    this.depth = own.context.calls.length;
    this.oldMatches = [undefined, own.match, own.global.match, own.context.topScope.match];
  }

  /** Asks, and notes the answer. */
  ask(scope: Scope, question: Question, subject: string, detail = ''): Value | undefined {
    const value = this.aside(() => question(scope, subject, detail));
    const where = this.placeOf(scope);
    this.latest = where && { question, where, subject, detail, path: undefined, value };
    if (this.latest) this.reads.push(this.latest);
    return value;
  }

  askCatalog(question: Question, subject: string, detail: string): Value | undefined {
    const value = this.ask(this.own, question, subject, detail);
    const { latest, lateReads, effects } = this;
    if (latest && effects.length > 0) lateReads.set(effects.length, [...(lateReads.get(effects.length) ?? []), latest]);
    return value;
  }

  /** `holder` is the scope that has the name as a local, if any on the way has. */
  askVariable(scope: Scope, question: Question, name: string, holder: Scope | undefined): Value | undefined {
    if (this.outerLocals?.has(name) || (holder && holder !== scope)) this.stop();
    else if (!holder && !(scope === this.own && this.assigned.has(name))) return this.ask(scope, question, name);
    this.latest = undefined;
    return this.aside(() => question(scope, name, ''));
  }

  /** A variable of a class, which may be this statement's own. */
  askClass(home: Scope | undefined, question: Question, className: string, name: string): Value | undefined {
    if (home === this.own && this.assigned.has(name)) {
      this.latest = undefined;
      return this.aside(() => question(home, className, name));
    }
    const holder = home?.holderOfLocal(name, false);
    // A qualified name never reaches the locals of the global scopes, where functions and templates have theirs.
    if (holder && (holder === home || holder.global !== holder)) this.stop();
    return this.ask(this.own, question, className, name);
  }

  /** Only this key was used of the hash that `read` gave. */
  narrow(read: Read | undefined, key: Value, value: Value): void {
    this.latest = typeof key === 'string' ? read : undefined;
    if (!read || typeof key !== 'string') return;
    (read.path ??= []).push(key);
    read.value = value;
  }

  /** Acts, and notes that. `values` are all those in the argument. */
  act<Argument, Result>(
    scope: Scope,
    action: Action<Argument, Result>,
    argument: Argument,
    values: Iterable<Value> = [],
  ): Result {
    this.note(scope, action, argument, values);
    return this.aside(() => action(scope, argument));
  }

  /** For what has been done already. */
  note<Argument>(scope: Scope, action: Action<Argument>, argument: Argument, values: Iterable<Value> = []): void {
    const where = this.placeOf(scope);
    if (where) this.effects.push({ action, where, argument });
    for (const value of values) this.outputs.push(value);
  }

  noteAssigned(scope: Scope, variables: ReadonlyMap<string, Value>): void {
    if (scope !== this.own) return this.stop();
    for (const name of variables.keys()) this.assigned.add(name);
    if (!this.isWhole) this.note(scope, assignAll, variables, variables.values());
  }

  notePassing(value: Value): void {
    withLeaves(value, (leaf) => (typeof leaf === 'string' && this.passed.add(leaf), leaf));
  }

  noteMatch(match: RegexpMatch | undefined): void {
    if (this.oldMatches.includes(match)) this.stop();
  }

  private placeOf(scope: Scope): Where | undefined {
    const { own } = this;
    const where = (['own', 'top', 'global'] as const).find((one) => scopeAt(one, own) === scope);
    // A class's global scope is the top scope in one compile, and the node's in another.
    if (where === 'top' && own.global === scope) this.needsGlobalTop = true;
    if (where && this.reads.length + this.effects.length < MAX_STEPS) return where;
    return void this.stop();
  }

  private stop(): void {
    this.own.context.recording = undefined;
  }

  /** What a question or an action touches is its own business. */
  private aside<T>(run: () => T): T {
    const { context } = this.own;
    const { recording } = context;
    context.recording = undefined;
    try {
      return run();
    } finally {
      context.recording = recording;
    }
  }
}

/** Acts, as part of the recording if there is one. `values` are all those in the argument. */
export function perform<Argument, Result>(
  scope: Scope,
  action: Action<Argument, Result>,
  argument: Argument,
  values?: Iterable<Value>,
): Result {
  const { recording } = scope.context;
  return recording ? recording.act(scope, action, argument, values) : action(scope, argument);
}

/** Asks about the catalog, as part of the recording if there is one. */
export function askCatalog({ context }: Scope, question: Question, subject: string, detail = ''): Value | undefined {
  const { recording, topScope } = context;
  return recording ? recording.askCatalog(question, subject, detail) : question(topScope, subject, detail);
}
