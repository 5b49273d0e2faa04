import { parse, type RegexNode } from 'oniguruma-parser/parser';
import { traverse } from 'oniguruma-parser/traverser';
import { PuppetError } from '../errors.ts';
import type { GroupNames } from './matcher.ts';

export interface Pattern {
  readonly source: string;
  readonly tree: RegexNode;
  readonly names: GroupNames;
}

export function parsePattern(source: string): Pattern {
  let tree: RegexNode;
  try {
    tree = parse(source);
  } catch (error) {
    throw new PuppetError(`Invalid regular expression /${source}/: ${(error as Error).message}`);
  }
  const names = new Map<string, number[]>();
  traverse(tree, {
    CapturingGroup({ node }) {
      if (node.name !== undefined) names.set(node.name, [...(names.get(node.name) ?? []), node.number]);
    },
  });
  return { source, tree, names };
}
