import type { Files } from '../code/files.ts';
import { Memo, type MemoizingFiles } from '../code/memo.ts';
import { PuppetError } from '../errors.ts';

// Ruby's `Dir.glob`. Its order is the order of priority, and no glob library has it.

const MAX_ALTERNATIVES = 10_000;
const WILDCARD = /[*?[\\]/;

/** `a{b,c}` is `ab`, then `ac`. */
function expandBraces(pattern: string, into: string[]): string[] {
  const cuts: number[] = [];
  for (let at = 0, depth = 0; at < pattern.length; at++) {
    const character = pattern[at];
    if (character === '\\') at++;
    else if (character === '{' ? ++depth === 1 : character === ',' && depth === 1) cuts.push(at);
    else if (character === '}' && depth > 0 && --depth === 0) {
      const [before, after] = [pattern.slice(0, cuts[0]), pattern.slice(at + 1)];
      cuts.forEach((cut, i) => expandBraces(before + pattern.slice(cut + 1, cuts[i + 1] ?? at) + after, into));
      return into;
    }
  }
  if (cuts.length === 0 && into.push(pattern) > MAX_ALTERNATIVES) {
    throw new PuppetError(`The braces of a glob give more than ${MAX_ALTERNATIVES} alternatives`);
  }
  return into;
}

const literal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function characterClass(body: string): string {
  return body.replace(/\\?(.)(?:-\\?(.))?/gsu, (_, from: string, to?: string) => {
    if (to === undefined) return literal(from);
    return literal(from) + (from <= to ? '-' : '') + literal(to);
  });
}

/** Wildcards do not match a leading dot. */
function nameMatcher(segment: string): RegExp {
  const source = segment.replace(
    /(\*+|\?)|\[([!^]?)((?:\\.|[^\]\\])*)\]|(\[)|\\?(.)/gsu,
    (_, wildcard?: string, negated?: string, body?: string, unclosed?: string, character?: string) => {
      if (wildcard) return wildcard === '?' ? '.' : '.*';
      if (body !== undefined) return `[${negated ? '^' : ''}${characterClass(body)}]`;
      return unclosed ? '[]' : literal(character ?? '');
    },
  );
  return new RegExp(`^${/^\\?\./.test(segment) ? '' : '(?!\\.)'}${source}$`, 'su');
}

function walk(files: Files, folder: string, segments: readonly string[], into: string[]): void {
  const [segment, ...rest] = segments;
  if (segment === undefined) {
    if (files.kind(folder) === 'file') into.push(folder);
  } else if (segment === '..') {
    if (files.kind(folder) === 'directory') walk(files, folder.slice(0, folder.lastIndexOf('/')), rest, into);
  } else if (!WILDCARD.test(segment)) walk(files, `${folder}/${segment}`, rest, into);
  else if (segment === '**' && rest[0] === '**' && rest.length > 1) walk(files, folder, rest, into);
  else {
    // Under `**/`, each name is tried as a match and as a folder before the next name is.
    const isRecursive = segment === '**' && rest.length > 0;
    const [next = '', ...after] = isRecursive ? rest : segments;
    const matcher = nameMatcher(next);
    for (const name of files.list(folder || '/') ?? []) {
      if (matcher.test(name)) walk(files, `${folder}/${name}`, after, into);
      if (isRecursive && !name.startsWith('.')) walk(files, `${folder}/${name}`, segments, into);
    }
  }
}

const matches = new Memo<readonly string[]>(5_000);

/** The files that an absolute pattern matches. */
export function glob(files: MemoizingFiles, pattern: string): readonly string[] {
  return files.memoize(matches, pattern, () => {
    const paths: string[] = [];
    for (const alternative of expandBraces(pattern, [])) {
      const segments = alternative.split('/').filter((segment) => segment !== '' && segment !== '.');
      if (!alternative.endsWith('/')) walk(files, '', segments, paths);
    }
    return paths;
  });
}
