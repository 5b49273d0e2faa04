import { InputError } from '../../base/input.ts';
import { diffNodes, surveySides } from '../../run/requests/diff-batch.ts';
import type { CompilerPool } from '../../run/threads/pool.ts';
import { readSettings } from '../../stage/code/settings.ts';
import { privateFoldersOf } from '../../stage/private/settings.ts';
import { chooseIgnoreRules, type Comparison, type NodePair } from '../../tools/diff/comparison.ts';
import { Following } from '../../tools/diff/following.ts';
import type { DiffReport } from '../../tools/diff/report.ts';
import { Tally } from '../../tools/diff/tally.ts';
import type { NodeUse } from '../../tools/unused/use.ts';
import { defaultThreads, startCompiler } from '../compiler.ts';
import { estimateNodes } from '../facts/node-file.ts';
import { storedSlices } from '../local-fleet.ts';
import { mount } from './mount.ts';
import { readPairs } from './nodes.ts';
import type { DiffOptions } from './options.ts';
import { overruledChanges, type LocalSide } from './side.ts';

/** Shows how far a long piece of work is. */
export interface Progress {
  advance(count?: number): void;
  /** Takes the bar off the terminal. Call it before printing anything else, and in a `finally`. */
  stop(): void;
}

/** Large enough that both of a node's catalogs are gone before a collection has to move them. */
const NURSERY_MB = 192;

/** Compares the nodes of files on this machine, with a thread for each core. */
export class LocalDiff {
  private readonly pool: CompilerPool;
  private readonly workers: number;

  constructor(
    private readonly options: DiffOptions,
    private readonly showProgress?: (label: string, total: number | undefined) => Progress,
    /** Hears what a node uses, each time that it is compiled. */
    private readonly onUse?: (certname: string, use: NodeUse) => void,
  ) {
    this.workers = options.workers ?? defaultThreads();
    this.pool = startCompiler(
      { ...options, puppetdb: undefined, nodes: undefined },
      { size: this.workers },
      NURSERY_MB,
    );
  }

  run(from: LocalSide, to: LocalSide, environment: string): Promise<DiffReport> {
    return this.report(from, to, environment).finally(() => this.close());
  }

  private async report(from: LocalSide, to: LocalSide, environment: string): Promise<DiffReport> {
    const { options } = this;
    const { nodes: path } = options;
    if (path === undefined)
      throw new InputError(
        "Give --nodes, with the nodes' facts; or --server or --state, to use those that a stage has",
      );
    const code = mount(from, to, environment, options.allowPath);
    const [oldRules, newRules] = [from, to].map(({ sources }) => readSettings(sources).diff);
    const rules = chooseIgnoreRules(oldRules, newRules, options.ignoreRules);
    const sides = { environment, from: code.from ?? code.to, to: code.to };
    const changes = await surveySides(this.pool, sides);
    const comparison: Comparison = {
      ...sides,
      plugins: changes.plugins,
      now: Date.now(),
      dns: true,
      privateFolders: privateFoldersOf(options.private),
      ignore: rules.ignore,
      compileAll: options.compileAll,
      recordsUse: this.onUse !== undefined,
    };
    const notes = new Set([...rules.notes, ...overruledChanges(from, to)]);
    const total = (options.node ?? options.fact) ? undefined : estimateNodes(path);
    const tally = await this.compare(comparison, (isChosen) => readPairs(path, options, notes, isChosen), total);
    return tally.report({ from: from.label, to: to.label, environment, notes: [...notes], code: changes });
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async compare(
    comparison: Comparison,
    read: (isChosen?: boolean) => AsyncIterable<NodePair>,
    total: number | undefined,
  ): Promise<Tally> {
    const following = new Following(await storedSlices(this.options.puppetdb), comparison);
    this.pool.provide({ readSide: async (slice, side) => (await following.sidesOf(slice))[side] });
    const others = new Set<string>();
    const run = async (label: string, pairs: AsyncIterable<NodePair>, count?: number): Promise<void> => {
      const progress = this.showProgress?.(label, count);
      try {
        const round = { ...comparison, round: following.round };
        for await (const { findings, offer, use } of diffNodes(
          this.pool,
          round,
          pairs,
          following.wanted,
          this.workers * 2,
        )) {
          const certname = findings.nodes[0]?.certname ?? '';
          progress?.advance();
          if (use) this.onUse?.(certname, use);
          following.add(others.has(certname) ? undefined : findings, offer);
        }
      } finally {
        progress?.stop();
      }
    };
    const isFiltered = (this.options.node ?? this.options.fact) !== undefined;
    async function* unchosen(): AsyncIterable<NodePair> {
      for await (const pair of isFiltered ? read(false) : []) yield (others.add(pair.from.certname), pair);
    }
    async function* only(certnames: ReadonlySet<string>): AsyncIterable<NodePair> {
      for (const pairs of [read(), unchosen()])
        for await (const pair of pairs) if (certnames.has(pair.from.certname)) yield pair;
    }

    await run('Comparing', read(), total);
    if (following.wanted.size > 0 && isFiltered) await run('Compiling the other nodes', unchosen());
    for (let next; (next = await following.advance()).size > 0;)
      await run('Following across nodes', only(next), next.size);
    return following.finish();
  }
}
