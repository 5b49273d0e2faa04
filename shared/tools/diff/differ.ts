import { isDeepStrictEqual } from 'node:util';
import { PuppetError, toFailure, type CompileFailure } from '../../base/errors.ts';
import { environmentRoot } from '../../stage/code/paths.ts';
import { UseRecorder, type NodeUse } from '../unused/use.ts';
import { Contents } from './changes/contents.ts';
import { ChangeList, type View } from './changes/list.ts';
import { compareOrder } from './changes/order.ts';
import { comparePlugins } from './changes/plugins.ts';
import { compareMembership, compareRelationships } from './changes/relationships.ts';
import { ResourceChanges } from './changes/resources.ts';
import { Sources } from './changes/sources.ts';
import { compareStubCalls } from './changes/stubs.ts';
import { Cleared, type Found } from './cleared.ts';
import { SidePaths } from './code/paths.ts';
import type { Comparison, DiffCode, NodePair, SideName } from './comparison.ts';
import { compileOn, failed, type Compiled } from './compiled.ts';
import { FINDINGS_FORMAT, type Findings, type Keyed } from './findings.ts';
import { compileRules, type Ignores } from './ignore.ts';
import { keyed } from './keys.ts';
import { offerOf, SideFleets, type Offer } from './offers.ts';
import { DiffOutside, type Services } from './outside.ts';
import { agentProblems, compileProblem, failuresOf, isAmong, type Problem } from './problems.ts';
import { rejectionProblems, type Delivered } from './rejections.ts';
import type { Change, Verdict } from './report.ts';
import { Secrets } from './secrets.ts';
import { unlessUnreadable, type OpenSide, type Side } from './side.ts';
import type { Snapshot } from './snapshot.ts';
import { ReadsFilter } from '../../compiler/environment/reads.ts';

/** Secrets are hidden in its findings, which are all that a report is made from. */
export interface NodeDiff {
  readonly findings: Findings;
  /** Absent if its thread was stopped. */
  readonly offer?: Offer;
  /** What it uses of the old side, if the comparison records that. */
  readonly use?: NodeUse;
}

type Opened = (Side & { readonly sources: Sources }) | { readonly error: CompileFailure };

const HIDES_TOO_MUCH =
  'Some code fails when its secrets are altered, so what derives from them is not known. All that it declares from there on is hidden.';

function open(openSide: OpenSide, code: DiffCode, name: string): Opened {
  try {
    const side = openSide(code, name);
    return { ...side, sources: new Sources(side) };
  } catch (error) {
    if (error instanceof PuppetError) return { error: toFailure(error) };
    throw error;
  }
}

/** All that a compile depends on beside its node, its world and the files that it reads. */
function setUp(side: Opened): unknown {
  if ('error' in side) return side;
  const { settings, basemodulepath, modulepath, manifest, richData } = side.environment;
  return { settings, basemodulepath, modulepath, manifest, richData };
}

function verdictOf(
  from: Compiled,
  to: Compiled,
  old: readonly Problem[],
  now: readonly Problem[],
  isChanged: boolean,
): Verdict {
  if (from.error) return now.length > 0 ? 'still-broken' : 'fixed';
  if (to.error || now.some((problem) => !isAmong(problem, old))) return 'broken';
  if (old.length > 0 && now.length === 0) return 'fixed';
  return isChanged || old.some((problem) => !isAmong(problem, now)) ? 'changed' : 'unchanged';
}

/** The catalogs are of the code that is compared, so they would not show that a node gets other code. */
function moveOf({ from, to }: NonNullable<NodePair['moved']>, certname: string): Change {
  return {
    kind: 'changed',
    resource: 'Node',
    attribute: 'environment',
    from: { type: 'String', text: JSON.stringify(from) },
    to: { type: 'String', text: JSON.stringify(to) },
    note: "What the other environment's code would change is not shown.",
    nodes: [certname],
  };
}

const delivered = (side: Opened, node: NodePair['from'], compiled: Compiled): Delivered | undefined =>
  'error' in side || 'error' in node || compiled.error
    ? undefined
    : { environment: side.environment, node, snapshot: compiled.snapshot };

const doesNothing = ({ items }: Snapshot): boolean =>
  [...items.values()].every(({ resource }) => resource.isMain || /^(Node\[|Class\[Settings\])/.test(resource.ref));

const distinct = (items: readonly Change[], certname: string): Keyed<Change>[] => [
  ...new Map(items.map((item) => keyed(item, certname)).map((found) => [found.key, found])).values(),
];

/** Compares nodes, one at a time, under one comparison. It keeps no text of a node. */
export class Differ {
  private readonly from: Opened;
  private readonly to: Opened;
  private readonly isSetUpAlike: boolean;
  private readonly ignoresFor: (certname: string) => Ignores;
  private readonly root: string;
  private readonly fleets: SideFleets;
  private readonly paths: SidePaths | undefined;
  /** Picks the reads that may be another on the other side. */
  private readonly suspects = new ReadsFilter((path, stamp) => this.mayDiffer(path, stamp));
  private readonly cleared = new Cleared();
  private readonly recorder: UseRecorder | undefined;

  constructor(
    private readonly comparison: Comparison,
    private readonly services: Services,
  ) {
    const { environment, from, to } = comparison;
    this.from = open(services.openSide, from, environment);
    this.to = isDeepStrictEqual(from, to) ? this.from : open(services.openSide, to, environment);
    this.isSetUpAlike = isDeepStrictEqual(setUp(this.from), setUp(this.to));
    this.ignoresFor = compileRules(comparison.ignore);
    this.fleets = new SideFleets(services.readSide);
    this.root = environmentRoot(environment);
    this.paths = 'error' in this.from || 'error' in this.to ? undefined : new SidePaths(this.from, this.to);
    this.recorder = comparison.recordsUse && !('error' in this.from) ? new UseRecorder(this.from) : undefined;
  }

  /** `wanted` are the slices that other nodes read. */
  diff(pair: NodePair, wanted: readonly string[] = []): NodeDiff {
    const { certname } = pair.from;
    const world = new DiffOutside(this.comparison, certname, this.services, this.fleets, wanted);
    world.observe = this.recorder?.observe;
    const secrets = new Secrets();
    const [from, to] = this.compileBoth(pair, world, secrets);
    for (const { findDerived } of new Set([from, to])) if (findDerived) secrets.derivedBy(findDerived);
    const classes = [from, to].flatMap((side) => (side.error ? [] : side.snapshot.catalog.classes));
    const { findings, fetched } = this.cleared.check(certname, classes, secrets, () =>
      this.find(pair, from, to, secrets),
    );
    return {
      findings: { ...findings, notes: [...world.notes(), ...(secrets.hidesTooMuch ? [HIDES_TOO_MUCH] : [])] },
      offer: offerOf(pair, [from, to], world.asked, wanted),
      use: this.recorder?.take(from, fetched),
    };
  }

  private find(pair: NodePair, from: Compiled, to: Compiled, secrets: Secrets): Found & { fetched: string[] } {
    const { certname } = pair.from;
    const [old, now] = [[...from.problems], from === to ? this.problemsOnNewSide(from) : [...to.problems]];
    const sides = [delivered(this.from, pair.from, from), delivered(this.to, pair.to ?? pair.from, to)] as const;
    const rejected = rejectionProblems(...sides, secrets, this.comparison.plugins.length > 0);
    old.push(...rejected[0]);
    now.push(...rejected[1]);
    const list = new ChangeList(secrets, this.ignoresFor(certname), certname, this.root);
    let fetched: string[] = [];
    try {
      fetched = this.compare(from, to, list);
    } catch (error) {
      if (!(error instanceof PuppetError)) throw error;
      now.push({ ...compileProblem(toFailure(error), this.root), kind: 'unsupported' });
    }
    const ofCatalog = verdictOf(from, to, old, now, list.changes.length > 0);
    const snapshots = from.error || to.error ? [] : [from.snapshot, to.snapshot];
    const run = comparePlugins(this.comparison.plugins, snapshots, list);
    if (pair.moved) list.changes.push(moveOf(pair.moved, certname));

    const verdict = verdictOf(from, to, old, now, list.changes.length > 0);
    const read = ofCatalog === 'still-broken' ? [] : this.differingPaths(from, to, fetched);
    const emptiness = snapshots.length > 0 && { isEmpty: snapshots.every(doesNothing) };
    return {
      findings: {
        format: FINDINGS_FORMAT,
        nodes: [{ certname, verdict, ignored: list.ignored, folded: list.folded, skipped: from === to, ...emptiness }],
        paths: [
          { effect: ofCatalog === 'unchanged' ? 'read' : 'changes', paths: read, nodes: [certname] },
          { effect: 'agents', paths: run, nodes: [certname] },
        ],
        changes: distinct(list.changes, certname),
        failures: failuresOf(old, now, secrets, certname),
        notes: [],
      },
      ignoredDiffs: list.ignoredDiffs,
      fetched,
    };
  }

  /** Gives the first twice if the second would be the same. */
  private compileBoth(pair: NodePair, world: DiffOutside, secrets: Secrets): [Compiled, Compiled] {
    const on = (name: SideName, node: NodePair['from']): Compiled => {
      const side = this[name];
      if ('error' in side) return failed(side.error, this.root);
      if ('error' in node) return failed({ kind: 'puppet', message: node.error }, this.root);
      return compileOn(side, name, node, world, secrets);
    };
    const attempt = (): [Compiled, Compiled] => {
      const from = on('from', pair.from);
      const seesOthers = [...world.asked].some((slice) => this.fleets.differs(slice));
      return [from, !seesOthers && this.canSkip(pair, from) ? from : on('to', pair.to ?? pair.from)];
    };
    const failures = (both: readonly Compiled[]): number => both.filter(({ error }) => error?.kind === 'puppet').length;
    const first = attempt();
    if (failures(first) === 0 || !world.ranRuby) return first;
    world.countsCalls = true;
    const second = attempt();
    world.countsCalls =
      second.every(({ error }) => error?.kind !== 'unsupported') && failures(second) < failures(first);
    return world.countsCalls ? second : first;
  }

  private canSkip({ from, to }: NodePair, { reads }: Compiled): boolean {
    if (this.comparison.compileAll || !this.isSetUpAlike || !reads || 'error' in this.to) return false;
    if (to && !isDeepStrictEqual(from, to)) return false;
    const { files } = this.to.environment;
    for (const [path, stamp] of this.suspects.pick(reads)) if (files.stamp(path) !== stamp) return false;
    return true;
  }

  private mayDiffer(path: string, stamp: string | undefined): boolean {
    if ('error' in this.to || !this.paths) return true;
    const { files } = this.to.environment;
    return !unlessUnreadable(() => files.stamp(path) === stamp) || this.paths.fileDiffers(path, path);
  }

  /** One catalog can serve both sides and still name a source that only one has. */
  private problemsOnNewSide(compiled: Compiled): Problem[] {
    if (compiled.error || 'error' in this.to) return [...compiled.problems];
    return agentProblems(compiled.snapshot, this.to.environment);
  }

  private differingPaths(from: Compiled, to: Compiled, fetched: readonly string[]): string[] {
    const reads =
      from === to ? [] : [from, to].flatMap(({ reads }) => (reads ? [...this.suspects.pick(reads).keys()] : []));
    return this.paths?.differing([...reads, `${this.root}/stringless.yaml`, ...fetched]) ?? [];
  }

  /** Sources are the agent's to read, so they are compared even where one catalog serves both sides. Gives their paths. */
  private compare(old: Compiled, now: Compiled, list: ChangeList): string[] {
    if (old.error || now.error || 'error' in this.from || 'error' in this.to) return [];
    const view = ({ snapshot, feeding }: typeof old, sources: Sources): View => ({
      ...snapshot,
      feeding,
      contents: new Contents(snapshot, sources, list.secrets),
    });
    const [from, to] = [view(old, this.from.sources), view(now, this.to.sources)];
    new ResourceChanges(from, to, list).compare();
    compareStubCalls(old.stubCalls, now.stubCalls, list);
    if (old !== now)
      for (const compare of [compareRelationships, compareMembership, compareOrder]) compare(from, to, list);
    return [from, to].flatMap(({ contents }) => [...contents.fetched].flatMap(({ paths }) => paths));
  }
}
