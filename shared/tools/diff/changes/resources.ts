import type { Location } from '../../../base/source.ts';
import { RELATIONSHIP_METAPARAMETERS } from '../../../compiler/catalog/resource-type.ts';
import type { Resource } from '../../../compiler/catalog/resource.ts';
import { hashKey } from '../../../language/values/hash.ts';
import { stringify } from '../../../language/values/stringify.ts';
import type { Value } from '../../../language/values/value.ts';
import { nameOf, valuesOf } from '../../graph/agent-catalog.ts';
import { isContainer } from '../../graph/steps.ts';
import type { Argument } from '../feeding.ts';
import { hidesDiff, isSensitive, whyHidden } from '../hidden.ts';
import { HIDDEN, isSame, show, showChanges } from '../show.ts';
import type { Item } from '../snapshot.ts';
import { FRAGMENT_ATTRIBUTES, type Content } from './contents.ts';
import { isMoot, isOnlyWrapped } from './equivalence.ts';
import { changedFragment, contentChanges, wholeContent } from './files.ts';
import type { ChangeList, Draft, View } from './list.ts';
import { relationshipsOfNewcomers } from './relationships.ts';

interface Difference {
  readonly old: Item;
  readonly now: Item;
  readonly name: string;
}

const NO_DIFF = 'It is not shown, since show_diff is false.';
const NOT_SHOWN = {
  show_diff: NO_DIFF,
  type: 'It is not shown, since an agent redacts it.',
  feeds: 'It is not shown, since it goes into a value that is hidden.',
};

const hidesContent = (resource: Resource, content: Content | undefined): boolean =>
  content !== undefined && (isSensitive(resource, content.attribute) || hidesDiff(resource));

/** A concat and its fragments are declared through defined types, whose own lines say nothing. */
function declared(resource: Resource, attribute = ''): Location | undefined {
  const [container] = resource.containers;
  const own = container && /^Concat(::Fragment)?$/.test(container.type) ? container : resource;
  return own.parameters.get(attribute)?.location ?? own.location;
}

function* containersOf(resource: Resource): Iterable<Resource> {
  const found = new Set(resource.containers);
  for (const container of found) {
    yield container;
    for (const outer of container.containers) found.add(outer);
  }
}

const valuesKey = ({ old, now, name }: Difference): string =>
  hashKey([old.attributes.get(name) ?? null, now.attributes.get(name) ?? null]);

/** Finds the resources that come and go, and the attributes and files that differ. */
export class ResourceChanges {
  /** By container: the changes of value that reach something inside it. */
  private readonly passedOn = new Map<Resource, Set<string>>();
  /** By container: whether any change inside it was shown, rather than ignored. */
  private readonly showsInside = new Map<Resource, boolean>();
  /** The parameters that feed a hidden value on either side, each after its resource. */
  private readonly feeding = new Set<string>();
  private readonly newcomers = new Map<View, ReadonlyMap<string, string[]>>();

  constructor(
    private readonly from: View,
    private readonly to: View,
    private readonly list: ChangeList,
  ) {}

  compare(): void {
    const ofContainers: Difference[] = [];
    const gone = [...this.from.items].filter(([key]) => !this.to.items.has(key)).map(([, item]) => item);
    this.findFeeding(this.from, this.changedExports(this.from, this.to));
    this.findFeeding(this.to, this.changedExports(this.to, this.from));
    for (const [key, now] of this.to.items) {
      const old = this.from.items.get(key);
      if (!old) this.whole('added', now, this.to, this.from);
      else {
        const covered = this.compareContents(old, now);
        for (const difference of this.differences(old, now)) {
          if (covered(difference.name)) continue;
          if (this.hasNoEffect(difference)) this.list.folded++;
          else if (isContainer(now.resource) && !now.resource.virtual) ofContainers.push(difference);
          else this.attribute(difference);
        }
      }
    }
    for (const old of gone) this.whole('removed', old, this.from, this.to);
    const shown = ofContainers.filter((difference) => !this.givesWay(difference));
    for (const [view, side] of [[this.from, 'old'] as const, [this.to, 'now'] as const])
      this.findFeeding(
        view,
        shown.map(({ name, [side]: item }) => ({ resource: item.resource, name })),
      );
    for (const difference of shown) this.attribute(difference);
  }

  /** Another node may override what it collects, so an export is shown as it is. */
  private hasNoEffect({ old, now, name }: Difference): boolean {
    const [before, after] = [old.resource, now.resource];
    if (after.exported || isSensitive(before, name) !== isSensitive(after, name)) return false;
    return (
      isMoot(before, after, name) ||
      isOnlyWrapped(before, after, name, [old.attributes.get(name), now.attributes.get(name)]) ||
      (FRAGMENT_ATTRIBUTES.has(name) && this.from.contents.isDiscarded(before) && this.to.contents.isDiscarded(after))
    );
  }

  /** The parameters of the exported defined types that the other side lacks, or has otherwise. */
  private changedExports(ours: View, theirs: View): Argument[] {
    return [...ours.items].flatMap(([key, { resource, attributes }]) => {
      if (!resource.virtual || !isContainer(resource)) return [];
      const other = theirs.items.get(key)?.attributes;
      return [...attributes.keys()]
        .filter((name) => !isSame(attributes.get(name), other?.get(name)))
        .map((name) => ({ resource, name }));
    });
  }

  private findFeeding(view: View, candidates: readonly Argument[]): void {
    const open = candidates.filter(({ resource, name }) => !whyHidden(resource, name));
    for (const { resource, name } of open.length > 0 ? view.feeding.among(open) : [])
      this.feeding.add(`${resource.ref} ${name}`);
  }

  private whyHidden(resource: Resource, name: string): keyof typeof NOT_SHOWN | 'sensitive' | undefined {
    const isFragment =
      name === 'content' && [this.from, this.to].some(({ contents }) => contents.isHiddenFragment(resource));
    return (
      whyHidden(resource, name) ??
      (isFragment ? 'show_diff' : this.feeding.has(`${resource.ref} ${name}`) ? 'feeds' : undefined)
    );
  }

  private add(resource: Resource, draft: Draft): void {
    const isShown = this.list.add(resource, draft);
    const now = this.to.items;
    for (const { ref } of containersOf(resource)) {
      const container = now.get(ref)?.resource;
      if (container) this.showsInside.set(container, isShown || (this.showsInside.get(container) ?? false));
    }
  }

  private differences(old: Item, now: Item): Difference[] {
    const found: Difference[] = [];
    if (old === now) return found;
    now.attributes.forEach((value, name) => {
      if (
        !isSame(old.attributes.get(name), value) ||
        isSensitive(old.resource, name) !== isSensitive(now.resource, name)
      )
        found.push({ old, now, name });
    });
    old.attributes.forEach((_, name) => now.attributes.has(name) || found.push({ old, now, name }));
    for (const difference of found) {
      const key = valuesKey(difference);
      for (const container of containersOf(now.resource))
        this.passedOn.set(container, (this.passedOn.get(container) ?? new Set<string>()).add(key));
    }
    return found;
  }

  /** A class's or a defined type's parameter does nothing itself, so it gives way to what it causes. */
  private givesWay(difference: Difference): boolean {
    const { resource } = difference.now;
    if (this.passedOn.get(resource)?.has(valuesKey(difference))) return true;
    if (this.showsInside.get(resource) !== false) return false;
    this.list.ignored++;
    return true;
  }

  private attribute({ old, now, name }: Difference): void {
    const [from, to] = [old.attributes.get(name), now.attributes.get(name)];
    const { resource } = now;
    const change = { kind: 'changed', attribute: name, location: declared(resource, name) } as const;
    const why = this.whyHidden(old.resource, name) ?? this.whyHidden(resource, name);
    if (why === undefined) {
      for (const shown of showChanges(from, to, this.list.secrets)) this.add(resource, { ...change, ...shown });
      return;
    }
    const [was, is] = [isSensitive(old.resource, name), isSensitive(resource, name)];
    if (!was && !is) return this.add(resource, { ...change, note: why === 'sensitive' ? undefined : NOT_SHOWN[why] });
    const turned = was === is || from === undefined || to === undefined ? '' : is ? 'now' : 'no longer';
    this.add(resource, {
      ...change,
      from: from === undefined ? undefined : HIDDEN,
      to: to === undefined ? undefined : HIDDEN,
      note: turned
        ? `It is ${turned} Sensitive, and its value ${isSame(from, to) ? 'is the same' : 'changed'}.`
        : undefined,
    });
  }

  /** Gives a test for the attributes that need no more comparing. */
  private compareContents(old: Item, now: Item): (attribute: string) => boolean {
    const { resource } = now;
    if (this.from.contents.isAssembled(old.resource) && this.to.contents.isAssembled(resource))
      return (name) => FRAGMENT_ATTRIBUTES.has(name);
    const [before, after] = [this.from.contents.of(old), this.to.contents.of(now)];
    let isCovered = false;
    for (const [attribute, to] of after ?? []) {
      const from = before?.get(attribute);
      if (!from) continue;
      const isSecret = isSensitive(old.resource, from.attribute) || isSensitive(resource, to.attribute);
      const isTurned = isSensitive(old.resource, from.attribute) !== isSensitive(resource, to.attribute);
      // A Sensitive value in the catalog is compared as any other attribute is.
      if (isTurned && from.attribute === 'content' && to.attribute === 'content') continue;
      isCovered ||= from.isComplete && to.isComplete && !isTurned;
      const hidden = hidesContent(old.resource, from) || hidesContent(resource, to);
      const instead = isSecret ? { from: HIDDEN, to: HIDDEN } : hidden ? { note: NO_DIFF } : {};
      const changes = contentChanges(from, to, this.list.secrets, hidden, nameOf(resource) ?? '');
      for (const change of changes) {
        const location = declared(changedFragment(from, to) ?? resource, to.attribute);
        this.add(resource, { kind: 'changed', attribute, location, ...instead, ...change });
      }
    }
    return (name) => isCovered && (name === 'content' || name === 'source');
  }

  private whole(kind: 'added' | 'removed', item: Item, own: View, other: View): void {
    const { contents } = own;
    const { resource, attributes } = item;
    const { secrets } = this.list;
    if (contents.isAssembled(resource)) return;
    const content = contents.of(item)?.get('content');
    const file = content && !hidesContent(resource, content) ? wholeContent(content, kind, secrets) : {};
    const inDiff = file.diff !== undefined || file.note !== undefined;
    // What a class or a defined type is given shows in what it declares.
    const given = isContainer(resource) && !resource.virtual ? [] : [...attributes];
    const ofOthers = this.newcomers.get(own) ?? relationshipsOfNewcomers(own, other);
    this.newcomers.set(own, ofOthers);
    const stated = [...RELATIONSHIP_METAPARAMETERS, 'contains'].flatMap((name): [string, Value][] => {
      const written = resource.virtual || name === 'contains' ? [] : valuesOf(resource, name).map(stringify);
      const references = [...new Set([...written, ...(ofOthers.get(`${name} ${resource.ref}`) ?? [])])];
      return references.length > 0 ? [[name, references]] : [];
    });
    const parameters = [...given, ...stated]
      .filter(([name]) => !(name === 'content' && inDiff))
      .map(([name, value]) => ({ name, value: this.whyHidden(resource, name) ? HIDDEN : show(value, secrets) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    this.add(resource, { kind, parameters, ...file, location: declared(resource) });
  }
}
