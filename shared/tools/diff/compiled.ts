import type { CompileFailure } from '../../base/errors.ts';
import { compile } from '../../compiler/compile.ts';
import type { Reads } from '../../compiler/environment/reads.ts';
import type { StubCall } from '../../compiler/evaluation/outside.ts';
import { readNode, type NodeText } from '../../compiler/node.ts';
import { watchingSecrets, type SecretWatcher } from '../../language/values/sensitive.ts';
import { catalogParts } from '../../stage/fleet/catalog-parts.ts';
import { twinsOf, type NodePlaceholders } from '../../stage/fleet/concealed.ts';
import type { PartTexts } from '../../stage/fleet/slices.ts';
import { addTexts, catalogTexts } from '../../stage/secrets/catalog-texts.ts';
import { findDerivedText, type DerivedText, type Run } from '../../stage/secrets/derived-text.ts';
import type { SideName } from './comparison.ts';
import { Feeding } from './feeding.ts';
import { isAlwaysGathered } from './offers.ts';
import type { DiffOutside } from './outside.ts';
import { agentProblems, compileProblem, type Problem } from './problems.ts';
import type { Secrets } from './secrets.ts';
import type { Side } from './side.ts';
import { takeSnapshot, type Snapshot } from './snapshot.ts';

/** One node on one side. Its texts may hold secrets. */
export type Compiled = { readonly problems: readonly Problem[]; readonly reads?: Reads } & (
  | {
      readonly error?: undefined;
      readonly snapshot: Snapshot;
      readonly stubCalls: readonly StubCall[];
      readonly feeding: Feeding;
      /** What other nodes want of its catalog, with placeholders for all that derives from a secret. */
      readonly parts: (placeholders: NodePlaceholders) => PartTexts;
    }
  | { readonly error: CompileFailure }
) & { readonly findDerived?: () => DerivedText };

export const failed = (error: CompileFailure, root: string): Compiled => ({
  error,
  problems: [compileProblem(error, root)],
});

export function compileOn(
  { environment }: Side,
  name: SideName,
  node: NodeText,
  world: DiffOutside,
  secrets: Secrets,
): Compiled {
  const open = () => ({ node: readNode(node), outside: world.outside(name, node) });
  const isWanted = (slice: string): boolean => isAlwaysGathered(slice) || world.wanted.includes(slice);

  /** Only the real compile is needed whole. */
  function attempt(
    watcher: SecretWatcher,
    needs: { texts?: () => boolean; parts?: true; problems?: boolean; json?: true },
  ) {
    let snapshot: Snapshot | undefined;
    let parts: PartTexts | undefined;
    let texts = new Set<string>();
    const stubCalls: StubCall[] = [];
    const { node, outside } = open();
    outside.noteStub = (call) => void stubCalls.push(call);
    const { value: result, reads } = environment.files.reading(() =>
      watchingSecrets(watcher, () =>
        compile(environment, node, outside, {
          skipsJson: !needs.json,
          inspect(catalog) {
            if (needs.problems) snapshot = takeSnapshot(catalog);
            if (needs.parts) parts = catalogParts(catalog, environment, isWanted);
            if (needs.texts?.()) texts = catalogTexts(catalog);
          },
          inspectUnfinished: (catalog) => void (watcher !== secrets && (texts = catalogTexts(catalog))),
        }),
      ),
    );
    const problems = result.ok
      ? snapshot && agentProblems(snapshot, environment)
      : failed(result.error, environment.directory).problems;
    for (const { args } of stubCalls) addTexts(args, texts);
    for (const { message } of problems ?? []) texts.add(message);
    const outcome = result.ok ? { parts } : { failure: result.error };
    return { ...outcome, snapshot, stubCalls, reads, texts, problems: problems ?? [] };
  }

  const hasSecrets = (): boolean => secrets.plaintexts.size > 0;
  // Most nodes need no search, so the texts are taken later, unless they may need the VM.
  let isTaken = false;
  const real = attempt(secrets, { texts: () => (isTaken = world.ranRuby), parts: true, problems: true, json: true });
  const untaken = isTaken ? undefined : real.snapshot?.catalog;
  const again = (watcher: SecretWatcher) =>
    attempt(watcher, { texts: () => true, problems: real.problems.length > 0, json: real.failure && true });
  const withTexts = (): Run =>
    untaken ? { ...real, texts: new Set([...catalogTexts(untaken), ...real.texts]) } : real;
  const findDerived = (): DerivedText => findDerivedText(withTexts(), secrets.plaintexts, again);
  const { snapshot, problems, reads, parts = new Map<string, string>(), failure: error } = real;
  if (error) return { error, problems, reads, findDerived };
  if (!snapshot) throw new Error('A compile succeeded without a catalog');
  return {
    snapshot,
    stubCalls: real.stubCalls,
    problems,
    reads,
    findDerived,
    feeding: new Feeding(environment, open, snapshot),
    parts(placeholders) {
      const compileAgain = (watcher: SecretWatcher) => attempt(watcher, { parts: true });
      return hasSecrets()
        ? new Map([...parts, ...twinsOf(parts, secrets.plaintexts, placeholders, compileAgain)])
        : parts;
    },
  };
}
