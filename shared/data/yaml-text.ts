import { CST, type Scalar } from 'yaml';

/** The library differs from libyaml over lines of spaces, and over a last line that has no line break. */
function blockText({ props, source, indent: parentIndent }: CST.BlockScalar): string {
  const header = props[0] && 'source' in props[0] ? props[0].source : '';
  const lines = source.split(/\r?\n/);
  const given = Number(/\d/.exec(header)?.[0] ?? 0);
  const firstText = lines.map((line) => line.search(/[^ ]/)).find((column) => column >= 0);
  const indent = given > 0 ? parentIndent + given : (firstText ?? Infinity);
  let text = '';
  let breaks = -1;
  let previous: string | undefined;
  for (const line of lines.map((whole) => whole.slice(indent))) {
    breaks++;
    if (line === '') continue;
    const folds = header.startsWith('>') && previous !== undefined && !/^[ \t]/.test(previous) && !/^[ \t]/.test(line);
    text += (folds && breaks === 1 ? ' ' : '\n'.repeat(folds ? breaks - 1 : breaks)) + line;
    previous = line;
    breaks = 0;
  }
  if (header.includes('+')) return text + '\n'.repeat(breaks);
  return header.includes('-') || previous === undefined || breaks === 0 ? text : `${text}\n`;
}

const ESCAPED_BREAK_THEN_BLANK_LINES = /\\\r?\n((?:[ \t]*\r?\n)+)|\\[^]/g;

/** A scalar's text, before it is read as a number or anything else. */
export function scalarText({ source: text, srcToken: token }: Scalar.Parsed): string {
  if (token?.type === 'block-scalar') return blockText(token);
  if (token?.type !== 'double-quoted-scalar' || !token.source.includes('\n')) return text;
  // The library folds those blank lines, and libyaml keeps each as a line break.
  const source = token.source.replace(ESCAPED_BREAK_THEN_BLANK_LINES, (escape, blank: string | undefined) =>
    blank === undefined ? escape : `${blank.replace(/[^\n]*\n/g, '\\n')}\\\n`,
  );
  return CST.resolveAsScalar({ ...token, source }, false).value;
}
