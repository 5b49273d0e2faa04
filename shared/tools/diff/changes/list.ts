import type { Location } from '../../../base/source.ts';
import type { Resource } from '../../../compiler/catalog/resource.ts';
import { Container } from '../../../compiler/loaders/container.ts';
import type { Feeding } from '../feeding.ts';
import type { Ignores } from '../ignore.ts';
import type { Change } from '../report.ts';
import type { Secrets } from '../secrets.ts';
import { sourceLine, type Snapshot } from '../snapshot.ts';
import type { Contents } from './contents.ts';

/** One node's catalog and files, on one side. */
export interface View extends Snapshot {
  readonly contents: Contents;
  readonly feeding: Feeding;
}

export type Draft = Omit<Change, 'resource' | 'exported' | 'other' | 'location' | 'nodes'> & {
  readonly other?: Resource;
  readonly location?: Location;
};

/** A resource, or something that the report names like one. */
type Subject = Pick<Resource, 'type' | 'title'> & Partial<Pick<Resource, 'schema' | 'location' | 'exported'>>;

/** A class that is included is declared nowhere. */
const definitionOf = ({ schema }: Subject): Location | undefined =>
  schema instanceof Container ? schema.location : undefined;

/** One node's changes, less those that a rule ignores, and with no secret in their titles. */
export class ChangeList {
  readonly changes: Change[] = [];
  ignored = 0;
  /** A rule can go by a diff's lines, and so by what is hidden in them. */
  readonly ignoredDiffs: string[] = [];
  /** How many differences mean nothing to an agent. */
  folded = 0;

  constructor(
    readonly secrets: Secrets,
    readonly ignores: Ignores,
    private readonly certname: string,
    private readonly root: string,
  ) {}

  refOf({ type, title }: Subject): string {
    return `${type}[${this.secrets.redact(title)}]`;
  }

  /** False if it is ignored. */
  add(resource: Subject, draft: Draft): boolean {
    const { other, location = resource.location } = draft;
    if (this.ignores(resource, draft) || (other && this.ignores(other, draft))) {
      this.ignored++;
      if (draft.diff !== undefined) this.ignoredDiffs.push(draft.diff);
      return false;
    }
    const { kind, attribute, path, from, to, parameters, diff, relationship, note } = draft;
    this.changes.push({
      kind,
      resource: this.refOf(resource),
      exported: (resource.exported && !relationship) || undefined,
      attribute,
      path: path && this.secrets.redact(path),
      from,
      to,
      parameters,
      diff,
      relationship,
      other: other && this.refOf(other),
      note,
      location: sourceLine(location ?? definitionOf(resource), this.root),
      nodes: [this.certname],
    });
    return true;
  }
}
