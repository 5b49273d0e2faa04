import type { CharacterSet } from './character-set.ts';
import type { GroupNames } from './matcher.ts';

export type Anchor = 'line-start' | 'line-end' | 'start' | 'end' | 'end-or-final-newline' | 'search-start';

/** A group by its number or its name. */
export type GroupReference = number | string;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
}

export interface Capture {
  readonly kind: 'capture';
  readonly number: number;
  readonly body: Node;
}

export interface Look {
  readonly kind: 'look';
  readonly behind: boolean;
  readonly negated: boolean;
  readonly body: Node;
}

/** A part of a pattern, with the flags that apply to it worked in. */
export type Node =
  | { readonly kind: 'text'; readonly text: string; readonly ignoreCase: boolean }
  | { readonly kind: 'set'; readonly set: CharacterSet }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly Node[] }
  | Repeat
  | Capture
  | Look
  | { readonly kind: 'atomic'; readonly body: Node }
  | { readonly kind: 'anchor'; readonly anchor: Anchor }
  | { readonly kind: 'boundary'; readonly negated: boolean; readonly word: CharacterSet }
  | { readonly kind: 'backreference'; readonly group: GroupReference; readonly ignoreCase: boolean }
  | { readonly kind: 'call'; readonly group: GroupReference }
  | { readonly kind: 'condition'; readonly group: GroupReference; readonly yes: Node; readonly no: Node }
  | { readonly kind: 'keep' }
  /** Valid in Ruby, so it is an error only if the pattern runs. */
  | { readonly kind: 'unsupported'; readonly feature: string };

/** A regular expression of Ruby's dialect, parsed. */
export interface Pattern {
  readonly source: string;
  readonly root: Node;
  /** By number; 0 is the whole pattern. */
  readonly groups: readonly Node[];
  readonly names: GroupNames;
}

export function childrenOf(node: Node): readonly Node[] {
  if ('parts' in node) return node.parts;
  if (node.kind === 'condition') return [node.yes, node.no];
  return 'body' in node ? [node.body] : [];
}

/** Whether the node, or any below it, passes a test. */
export function contains(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => contains(child, test));
}

export function groupNumbers(pattern: Pattern, group: GroupReference): readonly number[] {
  return typeof group === 'number' ? [group] : (pattern.names.get(group) ?? []);
}

/** Whether the node might match without taking a character. */
export function canBeEmpty(node: Node): boolean {
  switch (node.kind) {
    case 'text':
    case 'set':
      return false;
    case 'sequence':
      return node.parts.every(canBeEmpty);
    case 'choice':
    case 'condition':
    case 'capture':
    case 'atomic':
      return childrenOf(node).some(canBeEmpty);
    case 'repeat':
      return node.min === 0 || canBeEmpty(node.body);
    default:
      return true;
  }
}

/** The number of characters in every match of the node, or NaN if that varies. */
export function fixedLength(node: Node): number {
  switch (node.kind) {
    case 'text':
      return Array.from(node.text).length;
    case 'set':
      return 1;
    case 'sequence':
      return node.parts.reduce((sum, part) => sum + fixedLength(part), 0);
    case 'choice':
    case 'capture':
      return childrenOf(node)
        .map(fixedLength)
        .reduce((a, b) => (a === b ? a : NaN));
    case 'repeat':
      return node.min === node.max ? node.min * fixedLength(node.body) : NaN;
    case 'anchor':
    case 'boundary':
    case 'look':
    case 'keep':
      return 0;
    default:
      return NaN;
  }
}

export const alternativesOf = (node: Node): readonly Node[] => (node.kind === 'choice' ? node.parts : [node]);

/** The longest text that every match of the node is sure to hold. It may be empty. */
export function requiredText(node: Node): string {
  if (node.kind === 'text') return node.ignoreCase ? '' : node.text;
  if (node.kind !== 'sequence' && node.kind !== 'capture') return '';
  return childrenOf(node)
    .map(requiredText)
    .reduce((longest, text) => (text.length > longest.length ? text : longest), '');
}
