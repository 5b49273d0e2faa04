import { basename } from 'node:path';
import { InputError } from '../base/input.ts';
import { someOf } from '../base/wording.ts';
import { LOCAL_SERVER } from '../compiler/node.ts';
import { provideVersion } from '../run/requests/derive-version.ts';
import type { CompilerPool } from '../run/threads/pool.ts';
import type { DiskCode } from '../run/threads/protocol.ts';
import type { BuiltVersion } from '../stage/code/build.ts';
import { servicesOf, wholeSlice, type FleetSource } from '../stage/fleet/cache.ts';
import { withTwins } from '../stage/fleet/concealed.ts';
import { MemoryFleet } from '../stage/fleet/memory.ts';
import { catalogNews, factsNews } from '../stage/fleet/own-news.ts';
import { ACTIVITY, isOfCatalog } from '../stage/fleet/slices.ts';
import type { NodePair } from '../tools/diff/comparison.ts';
import type { SideParts } from '../tools/diff/offers.ts';
import { readPairs } from './diff/nodes.ts';
import { readNodes } from './facts/node-file.ts';
import { isExport, loadExport } from './puppetdb-export.ts';

/** A chain of nodes that each pass on what the last one gave is followed this far. */
const MAX_ROUNDS = 6;

/** What a diff has in place of a stage's fleet: an export, or nothing. */
export async function storedSlices(path: string | undefined): Promise<(slice: string) => Promise<SideParts>> {
  const fleet = new MemoryFleet();
  if (path !== undefined) await loadExport(path, fleet, (parts, concealed) => new Map([...parts, ...concealed]));
  return (slice) => wholeSlice(fleet, slice);
}

/** What a command has to ask: an export of PuppetDB, or nodes whose catalogs it compiles itself. */
export interface FleetOptions {
  readonly code: () => DiskCode;
  readonly path: string;
  /** A file of groups, for nodes whose catalogs are compiled. */
  readonly classification?: string;
  /** Those compiles need no keys, and a compile that conceals secrets gets placeholders for an export's values. */
  readonly conceals?: boolean;
  /** For compiling those catalogs from a code version, at a server's paths, and not from the disk. */
  readonly deployed?: { readonly environment: string; readonly version: BuiltVersion };
  readonly warn?: (message: string) => void;
}

/** Stops a compile that needs what has not been read yet, so that the reading does not count as the compile's time. */
class NotLoaded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super();
  }
}

/** Reads its path, and compiles its nodes, only once a compile asks for that. */
class LocalFleet {
  private readonly memory = new MemoryFleet();
  private has: 'nothing' | 'facts' | 'all' = 'nothing';
  private loading: Promise<void> | undefined;
  private compiling: Promise<void> | undefined;

  constructor(
    private readonly options: FleetOptions,
    private readonly startPool: () => CompilerPool,
  ) {}

  services(): FleetSource {
    return this.watched((names) => {
      if (this.has === 'nothing') throw new NotLoaded(() => (this.loading ??= this.load()));
      if (this.has === 'facts' && names.some(isOfCatalog))
        throw new NotLoaded(() => (this.compiling ??= this.compileAll()));
    });
  }

  private watched(see: (names: readonly string[]) => void): FleetSource {
    return {
      ...servicesOf(this.memory),
      readSlices: (asked) => (see(asked.map(({ name }) => name)), this.memory.readSlices(asked)),
      readParts: (names, certnames) => (see(names), this.memory.readParts(names, certnames)),
    };
  }

  private async *classified(): AsyncGenerator<NodePair['from']> {
    const { path, classification } = this.options;
    for await (const { from } of readPairs(path, { classification }, new Set())) yield from;
  }

  private get environment(): string {
    return basename(this.options.code().directory);
  }

  private async load(): Promise<void> {
    const { path, conceals } = this.options;
    if (await isExport(path)) {
      const { hasCatalogs } = await loadExport(path, this.memory, conceals ? withTwins : undefined);
      this.has = hasCatalogs ? 'all' : 'facts';
      return;
    }
    for await (const node of readNodes(path))
      this.memory.add(node.certname, { facts: factsNews(node, this.environment, LOCAL_SERVER.name) });
    this.has = 'facts';
  }

  /** As if each node's agent ran, and again while what it collects or queries has changed since. */
  private async compileAll(): Promise<void> {
    const pool = this.startPool();
    const code = { ...this.options.code(), code: undefined, hasFleet: true };
    const { deployed, conceals } = this.options;
    if (deployed) provideVersion(pool, deployed.version);
    const version =
      deployed && ({ kind: 'deployed', environment: deployed.environment, codeId: deployed.version.codeId } as const);
    const [changedAt, runs, failed] = [
      new Map<string, number>(),
      new Map<string, { at: number; asked: Set<string> }>(),
      new Set<string>(),
    ];
    const isOutdated = ({ at, asked }: { at: number; asked: Set<string> }): boolean =>
      [...asked].some((slice) => (changedAt.get(slice) ?? -1) >= at);
    let at = 0;
    try {
      for (let round = 0; round === 0 || [...runs.values()].some(isOutdated); round++) {
        if (round === MAX_ROUNDS)
          throw new InputError(
            `The collected resources and query results of the nodes in ${this.options.path} keep changing each other, so their catalogs do not settle`,
          );
        for await (const node of this.classified()) {
          if ('error' in node) {
            failed.add(node.certname);
            continue;
          }
          const last = runs.get(node.certname);
          if (last && !isOutdated(last)) continue;
          const asked = new Set<string>();
          runs.set(node.certname, { at: ++at, asked });
          pool.provide(this.watched((names) => names.forEach((name) => asked.add(name))));
          const result = await pool.run('preview', { code, version, node, isStored: true, decrypts: !conceals });
          if (result.ok) failed.delete(node.certname);
          else failed.add(node.certname);
          if (!result.ok || !result.stored) continue;
          const catalog = catalogNews(result.stored, { environment: this.environment }, LOCAL_SERVER.name);
          for (const slice of this.memory.add(node.certname, { catalog }))
            if (slice !== ACTIVITY) changedAt.set(slice, at);
        }
      }
    } finally {
      await pool.close();
    }
    const { warn = (message) => console.error(`Warning: ${message}`) } = this.options;
    if (failed.size > 0)
      warn(`These nodes do not compile, so no node collects or finds their resources: ${someOf([...failed], 5)}`);
    this.has = 'all';
  }
}

/** Gives the pool's compiles of code on disk a fleet to ask. `startPool` is for compiling that fleet. */
export function provideFleet(pool: CompilerPool, options: FleetOptions, startPool: () => CompilerPool): void {
  pool.provide(new LocalFleet(options, startPool).services(), (error) =>
    error instanceof NotLoaded ? error.load() : undefined,
  );
}
