import { toRegExp } from 'oniguruma-to-es';
import { UnsupportedError } from '../errors.ts';
import { RegexpMatch, type Matcher } from './matcher.ts';
import type { Pattern } from './parse.ts';

export function createMatcher({ source, names }: Pattern): Matcher {
  let native: RegExp;
  try {
    native = toRegExp(source, { flags: 'DSW', global: true });
  } catch (error) {
    throw new UnsupportedError(`The regular expression /${source}/ is not supported: ${(error as Error).message}`);
  }
  return {
    test(text) {
      native.lastIndex = 0;
      return native.test(text);
    },
    match(text, from) {
      native.lastIndex = from;
      const found = native.exec(text);
      if (!found) return undefined;
      const groups = Array.from(found, (group: string | undefined) => group ?? null);
      return new RegexpMatch(found.index, found.index + found[0].length, groups, names);
    },
  };
}
