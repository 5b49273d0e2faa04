// Most statements read the same on every node of a role. So each is recorded with all that it read and did, and a later
// compile in which those reads give the same answers repeats its effects without evaluating it.
import { PuppetError } from '../../../base/errors.ts';
import { Hash, hashKey } from '../../../language/values/hash.ts';
import { madeSensitive, secretWatcher } from '../../../language/values/sensitive.ts';
import type { Value } from '../../../language/values/value.ts';
import { Reads } from '../../environment/reads.ts';
import { Restart } from '../call.ts';
import type { Compiler } from '../compiler.ts';
import type { Closure } from '../expressions.ts';
import type { Scope } from '../scope.ts';
import { Recording, scopeAt, type Effect, type Read } from './recording.ts';
import { Statement, Store, type Outcome, type Statements } from './store.ts';
import { isAlike, isSettled, keptCollections, noteUnchanged, Parts, type Collection } from './values.ts';
import type { Container } from '../../loaders/container.ts';
import type { Resource } from '../../catalog/resource.ts';

/** `STRINGLESS_REUSE=off` keeps no statement, to compare the results. */
export const reuseOptions = { isOn: process.env.STRINGLESS_REUSE !== 'off' };
/** How often this thread has repeated a statement's effects, and has had to start a compile again. */
export const reuseUsage = { statements: 0, restarts: 0 };

const MAX_OUTCOMES = 4;
/** A statement that has missed this often in a row reads what differs on every node, so its outcomes are dropped. */
const MAX_MISSES = 32;
/** Estimates of the heap, beside texts, which count twice since their JSON is kept too. */
const BYTES = { statement: 150, outcome: 500, step: 120, part: 30 };

/** A recording that waits for the end of its compile, which shows whether its values stay as they are. */
interface Pending {
  readonly statement: Statement;
  readonly outcome: Omit<Outcome, 'size'>;
  /** By the compile's clock. It ended at the next tick. */
  readonly began: number;
}

function answerTo({ question, where, subject, detail, path }: Read, scope: Scope): Value | undefined {
  let value = question(scopeAt(where, scope), subject, detail);
  if (path) for (const key of path) value = value instanceof Hash ? (value.get(key) ?? null) : undefined;
  return value;
}

function confirmReads(scope: Scope, reads: readonly Read[]): void {
  if (!reads.every((read) => isAlike(read.value, answerTo(read, scope), [])))
    throw new Restart("a kept statement's own effects have changed what it reads");
}

function effectsOf({ effects, lateReads }: Recording): Effect[] {
  return effects.flatMap((effect, at) => {
    const reads = lateReads.get(at + 1);
    return reads ? [effect, { action: confirmReads, where: 'own', argument: reads }] : [effect];
  });
}

function distinctReads(reads: readonly Read[]): Read[] {
  const seen = new Map<string, Read[]>();
  return reads.filter((read) => {
    const { question, where, subject, detail, path, value } = read;
    const key = `${where} ${subject} ${detail} ${JSON.stringify(path)}`;
    const others = seen.get(key) ?? [];
    seen.set(key, others);
    return !others.some((other) => other.question === question && other.value === value) && others.push(read);
  });
}

/** One compile's use of the kept statements. */
export class Reuse {
  private readonly pending: Pending[] = [];
  private clock = 0;
  /** When each collection was last changed in place, or had its identity looked at. */
  private readonly changes = new Map<Collection, number>();
  /** The statements that have been repeated, and this compile's own collections that stood for those which they read. */
  private readonly repeated: Statement[] = [];
  private readonly twins: Collection[] = [];
  private readonly twinOwners: Statement[] = [];
  private readonly knownTwins = new Set<Collection>();
  private twinsKnown = 0;
  /** The texts that a search for secrets alters, in a compile that is such a search. It records nothing. */
  private readonly altered = secretWatcher?.altered;
  /** While this is above zero, statements are simply evaluated. */
  pauses = 0;

  private constructor(
    private readonly context: Compiler,
    private readonly store: Store,
  ) {}

  /** Absent where something watches the compile in a way that a kept statement would escape. */
  static begin(context: Compiler): Reuse | undefined {
    const { environment, strings, observer } = context;
    const isAltered = secretWatcher?.bound ?? (secretWatcher?.passing && !secretWatcher.altered);
    if (!reuseOptions.isOn || strings || observer || environment.files.listener || isAltered) return undefined;
    const store = Store.open(environment);
    return store && new Reuse(context, store);
  }

  statementsOf(container: Container, resource: Resource): Statements {
    return this.store.statementsOf(container, resource);
  }

  /** For Ruby that changes how later statements are evaluated. What has been recorded before is still good. */
  end(): void {
    this.pauses = Infinity;
    this.context.recording = undefined;
  }

  /** Evaluates a statement of a class or a defined type, outside any lambda. */
  run(step: Closure, scope: Scope, statements: Statements): Value {
    if (this.context.recording || this.pauses > 0) return step(scope);
    let statement = statements.get(step);
    if (!statement) {
      if (Store.isFull) return step(scope);
      statements.set(step, (statement = new Statement()));
      this.store.grow(BYTES.statement);
    }
    const outerLocals = scope.outerLocals();
    const { outcomes } = statement;
    for (let at = 0; at < outcomes.length; at++) {
      const outcome = outcomes[at] as Outcome;
      if (!this.holds(outcome, statement, scope, outerLocals)) continue;
      if (at > 0) outcomes.unshift(...outcomes.splice(at, 1));
      statement.misses = 0;
      return this.repeat(outcome, statement, scope);
    }
    if (outcomes.length > 0 && !this.altered && ++statement.misses === MAX_MISSES) this.drop(statement);
    if (this.altered || statement.wait-- > 0 || Store.isFull) return step(scope);
    return this.record(step, statement, scope, outerLocals);
  }

  /** Restarts the compile if a collection that is to be changed in place is shared, or stands for one that is. */
  beforeChange(collection: Collection, time = this.clock): void {
    while (this.twinsKnown < this.twins.length) this.knownTwins.add(this.twins[this.twinsKnown++] as Collection);
    if (keptCollections.has(collection) || this.knownTwins.has(collection)) this.giveUp(collection);
    if (time > (this.changes.get(collection) ?? 0)) this.changes.set(collection, time);
  }

  /** The same for all in a value, which something may later change without a word. */
  beforeAnyChange(value: Value): void {
    for (const collection of new Parts([value], true).collections) this.beforeChange(collection, Infinity);
  }

  /** For code that can tell whether two equal collections in a value are one object. */
  beforeIdentitiesShow(value: Value): void {
    const byContent = new Map<string, Collection>();
    for (const collection of new Parts([value], true).collections) {
      const equal = byContent.get(hashKey(collection));
      if (equal) for (const one of [equal, collection]) this.beforeChange(one);
      else byContent.set(hashKey(collection), collection);
    }
  }

  /** Keeps the recordings whose values nothing has changed. For the end of a compile that has succeeded. */
  keep(): void {
    const counted = new Set<string>();
    for (const { statement, outcome, began } of this.pending) {
      const [inputs, outputs] = [new Parts(outcome.reads.map(({ value }) => value)), new Parts(outcome.outputs)];
      const staysFrom = (time: number, { isWhole, collections }: Parts): boolean =>
        isWhole && ![...collections].some((one) => (this.changes.get(one) ?? 0) >= time);
      if (Store.isFull || !staysFrom(began, inputs) || !staysFrom(began + 1, outputs)) continue;
      for (const one of [...inputs.collections, ...outputs.collections]) keptCollections.add(one);
      const steps = outcome.reads.length + outcome.effects.length + inputs.collections.size + outputs.collections.size;
      let size = BYTES.outcome + steps * BYTES.step + (inputs.count + outputs.count) * BYTES.part;
      for (const text of [...inputs.texts, ...outputs.texts, ...outcome.passed])
        if (counted.size < counted.add(text).size) size += 2 * text.length;
      statement.outcomes.unshift({ ...outcome, size });
      const [dropped] = statement.outcomes.splice(MAX_OUTCOMES);
      this.store.grow(size - (dropped?.size ?? 0));
    }
    for (const resource of this.context.catalog.resources) noteUnchanged(resource, !this.altered);
  }

  private holds(outcome: Outcome, statement: Statement, scope: Scope, outerLocals?: ReadonlySet<string>): boolean {
    const { twins, twinOwners, altered } = this;
    const { reads } = outcome;
    if (outcome.needsGlobalTop && scope.global !== this.context.topScope) return false;
    if (outerLocals && reads.some(({ subject }) => outerLocals.has(subject))) return false;
    if (altered && (outcome.secrets.length > 0 || outcome.passed.some((text) => altered.has(text)))) return false;
    const before = twins.length;
    for (let at = 0; at < reads.length; at++) {
      const read = reads[at] as Read;
      const answer = answerTo(read, scope);
      if (answer === read.value) continue;
      if (isAlike(read.value, answer, twins)) {
        // The next compile most likely gets this very object, and is then spared the comparison.
        if (isSettled(answer ?? null)) read.value = answer;
        continue;
      }
      // What differs on this node is likely to differ on the next.
      if (at > 0) [reads[0], reads[at]] = [read, reads[0] as Read];
      twins.length = before;
      return false;
    }
    while (twinOwners.length < twins.length) twinOwners.push(statement);
    return true;
  }

  private repeat(outcome: Outcome, statement: Statement, scope: Scope): Value {
    reuseUsage.statements++;
    this.repeated.push(statement);
    if (outcome.files) this.context.environment.files.replay(outcome.files);
    try {
      for (const { action, where, argument } of outcome.effects) action(scopeAt(where, scope), argument as never);
    } catch (error) {
      // Only a real evaluation can say where the error is, and whether Ruby rescues it.
      throw error instanceof PuppetError ? new Restart('a kept statement fails') : error;
    }
    for (const secret of outcome.secrets) secretWatcher?.made(secret);
    if (outcome.match) scope.match = outcome.match;
    return outcome.value;
  }

  private record(step: Closure, statement: Statement, scope: Scope, outerLocals?: ReadonlySet<string>): Value {
    const { context } = this;
    const [recording, files, secrets] = [new Recording(scope, outerLocals), new Reads(), [] as Value[]];
    const { match } = scope;
    const began = ++this.clock;
    statement.wait = 4 ** statement.recordings++ - 1;
    context.recording = recording;
    madeSensitive.noted = secrets;
    try {
      const value = context.environment.files.into(files, () => step(scope));
      if (context.recording !== recording) {
        statement.wait = 4 ** ++statement.recordings;
        return value;
      }
      const outcome = {
        reads: distinctReads(recording.reads),
        effects: effectsOf(recording),
        value,
        outputs: [...recording.outputs, ...secrets, value],
        secrets,
        match: scope.match === match ? undefined : scope.match,
        needsGlobalTop: recording.needsGlobalTop,
        passed: [...recording.passed],
        files: files.stamps.size > 0 || files.parts ? files : undefined,
      };
      this.pending.push({ statement, outcome, began });
      return value;
    } finally {
      context.recording = madeSensitive.noted = undefined;
      this.clock++;
    }
  }

  private drop(statement: Statement): void {
    for (const { size } of statement.outcomes.splice(0)) this.store.grow(-size);
    statement.misses = 0;
  }

  private giveUp(collection: Collection): never {
    const holds = ({ reads, outputs }: Outcome): boolean =>
      new Parts([...reads.map(({ value }) => value), ...outputs], true).collections.has(collection);
    const owners = this.twinOwners.filter((_, at) => this.twins[at] === collection);
    for (const statement of [...owners, ...this.repeated.filter(({ outcomes }) => outcomes.some(holds))]) {
      this.drop(statement);
      statement.wait = 4 ** ++statement.recordings;
    }
    reuseUsage.restarts++;
    throw new Restart('a value that compiles share is changed');
  }
}
