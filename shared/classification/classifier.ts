import { pointerOf, type Pointer } from '../code/version/pointer.ts';
import type { Stored } from '../storage/items.ts';
import type { Table } from '../storage/table.ts';
import type { Hash } from '../values/hash.ts';
import { chooseEnvironment, type Situation } from './choose-environment.ts';
import { ClassificationError, collectClaims, merge } from './merge.ts';
import { pinOf, type Pin } from './pins.ts';
import { DEFAULT_POLICY, type Policy } from './policy.ts';
import { HEAD, loadSnapshot, type Head, type Snapshot } from './store.ts';
import type { Subject } from './subject.ts';
import { GroupTree } from './tree.ts';

export interface Placement {
  readonly environment: string;
  /** As in "the group 'web'". */
  readonly chosenBy: string;
  /** What that environment serves now; absent if it does not exist. */
  readonly pointer: Pointer | undefined;
}

export interface Classified extends Placement {
  readonly classes: Hash;
  readonly parameters: Hash;
}

/** One version of the classification, ready to be asked. */
export class CompiledVersion {
  readonly tree: GroupTree;

  constructor(readonly snapshot: Snapshot) {
    this.tree = new GroupTree(snapshot.groups);
  }

  situationOf(subject: Subject, pin: Pin | undefined): Situation {
    return { subject, pin, own: this.snapshot.entryOf(subject.certname), matched: this.tree.match(subject) };
  }
}

/**
 * Classifies nodes for a server. Each request reads which version is current, so a change counts from the very next
 * one. If a read fails it throws: no default or earlier version ever stands in for the answer.
 */
export class Classifier {
  private cached: { readonly id: string | undefined; readonly version: Promise<CompiledVersion> } | undefined;

  constructor(
    private readonly table: Table,
    private readonly policy: Policy = DEFAULT_POLICY,
  ) {}

  /** `current` is the environment that the agent is in. It has no say: it is only the likeliest, and so read ahead. */
  async classify(subject: Subject, current: string): Promise<Classified> {
    const { situation, placement } = await this.decide(subject, current);
    const { classes, parameters, conflicts } = merge(collectClaims(situation.matched, situation.own));
    if (conflicts.length > 0) throw failure(subject, conflicts.join('. '));
    return { ...placement, classes, parameters };
  }

  /** The environment alone. */
  async place(subject: Subject, current: string): Promise<Placement> {
    return (await this.decide(subject, current)).placement;
  }

  private async decide(subject: Subject, current: string): Promise<{ situation: Situation; placement: Placement }> {
    const [head, pin, likeliest] = await this.table.getMany(HEAD, pinOf(subject.certname), pointerOf(current));
    const situation = (await this.versionAt(head)).situationOf(subject, pin?.value);
    const { environment, chosen, error } = chooseEnvironment(this.policy, situation);
    if (error !== undefined) throw failure(subject, error);
    const pointer = environment === current ? likeliest : await this.table.get(pointerOf(environment));
    return { situation, placement: { environment, chosenBy: chosen.who, pointer: pointer?.value } };
  }

  private versionAt(head: Stored<Head> | undefined): Promise<CompiledVersion> {
    const id = head?.value.id;
    if (this.cached && this.cached.id === id) return this.cached.version;
    const version = loadSnapshot(this.table, head).then((snapshot) => new CompiledVersion(snapshot));
    this.cached = { id, version };
    version.catch(() => {
      if (this.cached?.version === version) this.cached = undefined;
    });
    return version;
  }
}

function failure({ certname }: Subject, why: string): ClassificationError {
  return new ClassificationError(`Could not classify ${certname}: ${why}`);
}
