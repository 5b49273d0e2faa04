import { safeLength } from './ambiguity.ts';
import { Backtracker } from './backtrack.ts';
import { RegexpMatch, type Matcher } from './matcher.ts';
import { capturesAgree, isAscii, isPortable, needsAsciiText, writeNative } from './native.ts';
import { requiredText, type Pattern } from './tree.ts';

/** Uses V8 for each text on which it is sure to give Ruby's answer, and soon. */
class NativeMatcher implements Matcher {
  private readonly native: RegExp;
  private readonly asciiOnly: boolean;
  private readonly capturesAgree: boolean;
  private readonly required: string;
  private fallback: Backtracker | undefined;

  constructor(
    private readonly pattern: Pattern,
    private readonly maxLength: number,
  ) {
    this.native = new RegExp(writeNative(pattern.root), 'gu');
    this.required = requiredText(pattern.root);
    this.asciiOnly = needsAsciiText(pattern.root);
    this.capturesAgree = capturesAgree(pattern.root);
  }

  test(text: string): boolean {
    if (!text.includes(this.required)) return false;
    if (!this.serves(text)) return this.backtracker().test(text);
    this.native.lastIndex = 0;
    return this.native.test(text);
  }

  match(text: string, from: number): RegexpMatch | undefined {
    if (!text.includes(this.required, from)) return undefined;
    // Looking a long text over for each of its many matches would take quadratic time.
    const rescans = this.asciiOnly && from > 0 && text.length > 1000;
    if (!this.capturesAgree || rescans || !this.serves(text)) return this.backtracker().match(text, from);
    this.native.lastIndex = from;
    const found = this.native.exec(text);
    if (!found) return undefined;
    const groups = found.map((group: string | undefined) => group ?? null);
    return new RegexpMatch(found.index, found.index + found[0].length, groups, this.pattern.names);
  }

  private serves(text: string): boolean {
    return text.length <= this.maxLength && (!this.asciiOnly || isAscii(text));
  }

  private backtracker(): Backtracker {
    return (this.fallback ??= new Backtracker(this.pattern));
  }
}

/** V8 refuses a very long pattern, and only when it first runs. */
const MAX_NATIVE_SOURCE = 10_000;

export function createMatcher(pattern: Pattern): Matcher {
  const maxLength =
    pattern.source.length <= MAX_NATIVE_SOURCE && isPortable(pattern.root) ? safeLength(pattern.root) : -1;
  return maxLength < 0 ? new Backtracker(pattern) : new NativeMatcher(pattern, maxLength);
}
