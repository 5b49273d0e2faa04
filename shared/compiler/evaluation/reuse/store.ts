import { CACHE_BYTES } from '../../../base/limits.ts';
import type { RegexpMatch } from '../../../language/regexp/matcher.ts';
import type { Value } from '../../../language/values/value.ts';
import type { Environment } from '../../environment/environment.ts';
import type { Reads } from '../../environment/reads.ts';
import type { Container } from '../../loaders/container.ts';
import type { Effect, Read } from './recording.ts';
import type { Lineage, Resource } from '../../catalog/resource.ts';

/** One run of a statement. Wherever its reads give the same answers, it has these effects and this value. */
export interface Outcome {
  readonly reads: Read[];
  readonly effects: readonly Effect[];
  readonly value: Value;
  /** The values in `effects` and `value`. */
  readonly outputs: readonly Value[];
  /** The match variables that it leaves, if it sets them. */
  readonly match: RegexpMatch | undefined;
  readonly needsGlobalTop: boolean;
  /** What it made Sensitive. */
  readonly secrets: readonly Value[];
  readonly passed: readonly string[];
  readonly files: Reads | undefined;
  readonly size: number;
}

/** What is known of one statement. */
export class Statement {
  /** The last to have served comes first. */
  outcomes: Outcome[] = [];
  /** How often it must still run plainly before it is recorded again. Each recording lengthens that. */
  wait = 0;
  recordings = 0;
  /** How often in a row no outcome has served. */
  misses = 0;
}

/** By the closure of each statement. */
export type Statements = Map<object, Statement>;

interface OfContainer {
  /** For the titles that have come only once, as those do that hold a node's name. */
  readonly common: Statements;
  /** That of a class's one resource. */
  readonly lineage: Lineage;
  readonly byTitle: Map<string, Statements | undefined>;
}

const BYTES_PER_TITLE = 100;
/** Once the stores are full, they serve as they are for this many compiles, and are then emptied. */
const COMPILES_WHILE_FULL = 1000;

/** What has been kept of one environment's statements. */
export class Store {
  private static all = new WeakMap<Environment, Store>();
  private static size = 0;
  private static compilesWhileFull = 0;
  private readonly containers = new Map<Container, OfContainer>();
  private size = 0;

  /** For a compile that is starting. An environment's first gets none, since many never have a second. */
  static open(environment: Environment): Store | undefined {
    const store = Store.all.get(environment);
    // One that holds little is crowded out by others, most likely those of earlier deploys.
    if (Store.isFull && (++Store.compilesWhileFull > COMPILES_WHILE_FULL || store?.size === 0)) {
      Store.all = new WeakMap();
      Store.size = Store.compilesWhileFull = 0;
    }
    if (!Store.all.has(environment)) Store.all.set(environment, new Store());
    return store && Store.all.get(environment);
  }

  static get isFull(): boolean {
    return Store.size >= CACHE_BYTES.statements;
  }

  grow(bytes: number): void {
    this.size += bytes;
    Store.size += bytes;
  }

  statementsOf(container: Container, resource: Resource): Statements {
    const { title } = resource;
    let known = this.containers.get(container);
    if (!known) this.containers.set(container, (known = { common: new Map(), byTitle: new Map(), lineage: {} }));
    if (container.kind === 'class') resource.lineage = known.lineage;
    let own = known.byTitle.get(title);
    if (own || container.kind === 'class' || Store.isFull) return own ?? known.common;
    if (known.byTitle.has(title)) own = new Map();
    else this.grow(BYTES_PER_TITLE + title.length);
    known.byTitle.set(title, own);
    return own ?? known.common;
  }
}
