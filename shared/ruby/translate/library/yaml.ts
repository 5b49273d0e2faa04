// What Psych writes for plain data in printable ASCII.
import { resolvePlain } from '../../../data/yaml-scalar.ts';
import { Hash } from '../../../values/hash.ts';
import { formatFloat } from '../../../values/stringify.ts';
import { Float, isArray, type Value } from '../../../values/value.ts';
import { finite } from '../core/numeric.ts';
import { symbol, symbolName } from '../core/object.ts';
import { bail } from '../runtime/bail.ts';

const DEFAULT_WIDTH = 80;
const MAX_KEY_LENGTH = 100;

function quoted(text: string): string {
  if (/[^ -~]/.test(text) || text === '<<') bail('YAML of a string with special characters');
  if (text === 'y' || text === 'n' || /^\W[^"]*$/.test(text)) return `"${text.replace(/["\\]/g, '\\$&')}"`;
  if (/^\W/.test(text) || /^\d{4}-\d\d?-\d/.test(text)) bail('YAML of a string of unusual form');
  const isAmbiguous = text === '' || resolvePlain(text) !== text || /^0[0-7]*[89]|: | #|[: ]$/.test(text);
  return isAmbiguous ? `'${text.replaceAll("'", "''")}'` : text;
}

function scalar(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (value instanceof Float) return formatFloat(finite(value.value).value);
  const name = symbolName(value);
  if (name !== undefined && /^\w+$/.test(name)) return `:${name}`;
  return typeof value === 'object' ? bail('YAML of an object') : String(value);
}

class Writer {
  output = '---';
  private readonly seen = new Set<Value>();

  /** Beyond the column `width`, a space becomes a line break. */
  constructor(private readonly width: number) {}

  /** `indent` is that of the collection that holds the value, and -2 at the top. */
  write(value: Value, indent: number, within: 'document' | 'mapping' | 'sequence'): void {
    if (value === null) return within === 'document' ? bail('YAML of nil') : undefined;
    if (!isArray(value) && !(value instanceof Hash)) {
      return within === 'document' ? bail('YAML of a scalar') : this.writeScalar(value, indent + 2);
    }
    if (this.seen.size === this.seen.add(value).size) bail('YAML with an alias');
    const own = isArray(value) && within === 'mapping' ? indent : indent + 2;
    let separator = within === 'sequence' ? ' ' : `\n${' '.repeat(own)}`;
    const start = (lead: string): void => {
      this.output += separator + lead;
      separator = `\n${' '.repeat(own)}`;
    };
    if (isArray(value)) {
      if (value.length === 0) this.output += ' []';
      for (const item of value) {
        start('-');
        this.write(item, own, 'sequence');
      }
      return;
    }
    if (value.size === 0) this.output += ' {}';
    for (const [key, item] of value) {
      const name = scalar(key);
      start(name.length <= MAX_KEY_LENGTH && key !== '' ? `${name}:` : bail('YAML of an unusual key'));
      this.write(item, own, 'mapping');
    }
  }

  private writeScalar(value: Value, indent: number): void {
    const margin = `\n${' '.repeat(indent)}`;
    if (typeof value === 'string' && /\n(?!$)/.test(value)) {
      if (/[^ -~\n]|^[ \n]| \n| $|\n\n$/.test(value)) bail('YAML of lines with unusual spaces');
      const lines = `\n${value.replace(/\n$/, '')}`.replace(/\n(?!\n)/g, margin);
      this.output += ` |${value.endsWith('\n') ? '' : '-'}${lines}`;
      return;
    }
    const written = scalar(value);
    let column = this.output.length - this.output.lastIndexOf('\n');
    const foldsAt = written.indexOf(' ', this.width + 1 - column);
    if (foldsAt < 0) {
      this.output += ` ${written}`;
      return;
    }
    if (written !== value || written.includes('  ')) bail('YAML of a long string in quotes');
    written.split(' ').forEach((word, i) => {
      const folds = i > 0 && column > this.width;
      this.output += (folds ? margin : ' ') + word;
      column = (folds ? indent : column + Math.min(i, 1)) + word.length;
    });
  }
}

/** Of the options, only `line_width: -1` is translated. */
export function toYaml(value: Value, options = new Hash()): string {
  const isUnlimited = options.get(symbol('line_width')) === -1;
  if (options.size > Number(isUnlimited)) bail('these options for YAML are not translated');
  const writer = new Writer(isUnlimited ? Infinity : DEFAULT_WIDTH);
  writer.write(value, -2, 'document');
  return `${writer.output}\n`;
}
