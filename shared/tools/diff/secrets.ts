import { PLACEHOLDER } from '../../compiler/lookup/placeholder.ts';
import { quotedForms, REDACTED, SHORTEST_SECRET } from '../../language/values/redaction.ts';
import { SecretRecorder } from '../../stage/secrets/alteration.ts';
import { hideMoved, type DerivedText, type Pieces } from '../../stage/secrets/derived-text.ts';

/** A line of a key or a certificate, which a template may have indented. */
const RANDOM_LINE = /^\S{20,}$/;
const PRIVATE_KEY = /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s)[^]+?(?=\s-----END |$)/g;
const PLACEHOLDERS = new RegExp(PLACEHOLDER, 'gi');
/** All in Unicode's private use area, so that no secret is found inside a mask. */
const MASK = /\uF8F0[\uF8E0-\uF8E9]+\uF8F1/g;

const isAlphanumeric = (character = ''): boolean => /[A-Za-z0-9]/.test(character);
const shownLength = (pieces: Pieces): number => pieces.filter((_, at) => at % 2 === 0).join('').length;

/** How a secret looks where something other than this node's compiles has put it, such as a served file. */
function formsOf(secret: string): string[] {
  const text = secret.trim();
  const lines = text.includes('\n') ? text.split(/\s*\n\s*/).filter((line) => RANDOM_LINE.test(line)) : [];
  return [...quotedForms(text), ...lines];
}

/** The secrets of one node's compiles. It hides all that derives from one, and the secret itself wherever it turns up. */
export class Secrets extends SecretRecorder {
  /** Whether more was hidden than derives from a secret, because that could not be told. */
  hidesTooMuch = false;
  readonly #masks = new Map<string, string>();
  readonly #derived = new Map<string, Pieces>();
  readonly #searches: (() => DerivedText)[] = [];
  #forms: { readonly count: number; readonly all: string[] } | undefined;

  /** The search costs a compile, so it runs only if there is a secret, and then only once something is to be shown. */
  derivedBy(search: () => DerivedText): void {
    this.#searches.push(search);
  }

  /** Whether showing a text would start a search. */
  get mustSearch(): boolean {
    return this.plaintexts.size > 0 && this.#searches.length > 0;
  }

  /** While `run` runs, only the secrets themselves are hidden. */
  withoutSearch<T>(run: () => T): T {
    const searches = this.#searches.splice(0);
    try {
      return run();
    } finally {
      this.#searches.push(...searches);
    }
  }

  /** One line's worth of text that is the same for the same secret, and that `unmask` turns into `[redacted]`. */
  maskFor(secret: string): string {
    let mask = this.#masks.get(secret);
    if (mask === undefined) {
      const digits = Array.from(String(this.#masks.size), (digit) => String.fromCharCode(0xf8e0 + Number(digit)));
      this.#masks.set(secret, (mask = `\uF8F0${digits.join('')}\uF8F1`));
    }
    return mask;
  }

  /** Text to compare line by line: a line still differs if only a secret in it does. Give it whole values. */
  mask(whole: string): string {
    const text = hideMoved(whole, this.derived(), (piece) => this.maskFor(piece));
    let [masked, end] = ['', 0];
    for (const [from, to] of this.find(text)) {
      if (to <= end) continue;
      masked += text.slice(end, from) + this.maskFor(text.slice(from, to));
      end = to;
    }
    return masked + text.slice(end);
  }

  unmask(text: string): string {
    return text.replace(MASK, REDACTED);
  }

  redact(text: string): string {
    return this.unmask(this.mask(text));
  }

  private derived(): DerivedText['lines'] {
    for (const search of this.mustSearch ? this.#searches.splice(0) : []) {
      const { lines, isExact } = search();
      this.hidesTooMuch ||= !isExact;
      for (const [line, pieces] of lines) {
        const known = this.#derived.get(line);
        if (!known || shownLength(pieces) < shownLength(known)) this.#derived.set(line, pieces);
      }
    }
    return this.#derived;
  }

  /** Where secrets lie, by their start and then the longest first. A short one counts only where it stands alone. */
  private find(text: string): [from: number, to: number][] {
    const found: [number, number][] = [];
    if (this.#forms?.count !== this.plaintexts.size)
      this.#forms = { count: this.plaintexts.size, all: [...new Set([...this.plaintexts].flatMap(formsOf))] };
    for (const form of this.#forms.all) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
        const end = at + form.length;
        if (form.length >= SHORTEST_SECRET || !(isAlphanumeric(text[at - 1]) || isAlphanumeric(text[end])))
          found.push([at, end]);
      }
    }
    for (const pattern of text.includes('PRIVATE KEY') ? [PLACEHOLDERS, PRIVATE_KEY] : [PLACEHOLDERS])
      for (const { index, 0: match } of text.matchAll(pattern)) found.push([index, index + match.length]);
    return found.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  }
}
