import * as prism from '@ruby/prism/src/nodes.js';
import { Hash } from '../../../../language/values/hash.ts';
import { Float, integer, type Value } from '../../../../language/values/value.ts';
import { symbol } from '../core/object.ts';
import { Range } from '../core/range.ts';
import { makeRegexp } from '../core/regexp.ts';
import { bail } from '../runtime/bail.ts';
import { hash, toArray, toS } from '../runtime/convert.ts';
import type { Frame } from '../runtime/run.ts';
import { compileBorrowed } from './owned-string.ts';
import { rule, type Code, type Rule, type Translator } from './translator.ts';

export const constant =
  (value: Value): Code =>
  () =>
    value;

const LITERALS = [
  prism.StringNode,
  prism.SymbolNode,
  prism.IntegerNode,
  prism.FloatNode,
  prism.NilNode,
  prism.TrueNode,
  prism.FalseNode,
  prism.RegularExpressionNode,
];

export function isLiteral(node: prism.Node): boolean {
  return LITERALS.some((kind) => node instanceof kind);
}

export function literalText({ unescaped }: { unescaped: prism.RubyString }): string {
  // Prism's JavaScript takes the flag `x` of a regular expression for the binary encoding.
  const isText = unescaped.validEncoding && (unescaped.encoding === 'utf-8' || !/[\x80-\uffff]/.test(unescaped.value));
  return isText ? unescaped.value : bail('a literal is not UTF-8');
}

/** From its text, since Prism's JavaScript misreads those from 2 ** 31 on. */
export function literalInteger(node: prism.IntegerNode): Value {
  const [, sign, digits = ''] = /^([+-]?)(.*)/.exec(node.location.slice().replaceAll('_', '')) ?? [];
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o').replace(/^0d/i, ''));
  return integer(sign === '-' ? -size : size);
}

/** The elements of an array, or the arguments of a call. Each run gives a new array. */
export function compileList(nodes: readonly prism.Node[], translator: Translator): (frame: Frame) => Value[] {
  const isSplat = nodes.map((node) => node instanceof prism.SplatNode);
  const items = nodes.map((node) =>
    translator.compile(node instanceof prism.SplatNode ? (node.expression ?? bail('a splat has no name')) : node),
  );
  const [first, second] = items;
  if (isSplat.includes(true)) {
    return (frame) => items.flatMap((item, i) => (isSplat[i] ? toArray(frame, item(frame)) : [item(frame)]));
  }
  if (first && !second) return (frame) => [first(frame)];
  if (first && second && items.length === 2) return (frame) => [first(frame), second(frame)];
  return (frame) => items.map((item) => item(frame));
}

function compileHash({ elements }: prism.HashNode | prism.KeywordHashNode, translator: Translator): Code {
  const keys = new Set<string>();
  const steps = elements.map((element): ((frame: Frame, into: Hash) => void) => {
    if (element instanceof prism.AssocNode) {
      // Ruby moves a literal key that is written twice to its last place.
      const { key: keyNode } = element;
      const written =
        'unescaped' in keyNode
          ? (keyNode instanceof prism.SymbolNode ? ':' : '"') + keyNode.unescaped.value
          : keyNode.location.slice();
      if (isLiteral(keyNode) && keys.size === keys.add(written).size) bail('a hash has one key twice');
      const [key, value] = [translator.compile(keyNode), translator.compile(element.value)];
      return (frame, into) => into.set(key(frame), value(frame));
    }
    const other = translator.compile((element instanceof prism.AssocSplatNode && element.value) || element);
    return (frame, into) => hash(other(frame)).forEach((value, key) => into.set(key, value));
  });
  return (frame) => {
    const result = new Hash();
    for (const step of steps) step(frame, result);
    return result;
  };
}

function compileParts(nodes: readonly prism.Node[], translator: Translator): (frame: Frame) => string {
  // A string that is only looked at must not change before the last part is evaluated.
  const parts = nodes.map((node) =>
    nodes.every(isSimplePart) ? compileBorrowed(node, translator) : translator.compile(node),
  );
  return (frame) => {
    let result = '';
    for (const part of parts) result += toS(frame, part(frame));
    return result;
  };
}

/** Text, or a variable alone. */
export function isSimplePart(node: prism.Node): boolean {
  if (!(node instanceof prism.EmbeddedStatementsNode)) return node instanceof prism.StringNode;
  return node.statements?.body.every((inner) => inner instanceof prism.LocalVariableReadNode) ?? true;
}

function flagsOf(node: prism.RegularExpressionNode | prism.InterpolatedRegularExpressionNode): string {
  if (node.isOnce() || node.isEucJp() || node.isAscii8bit() || node.isWindows31j()) bail('a flag is not translated');
  return (node.isMultiLine() ? 'm' : '') + (node.isIgnoreCase() ? 'i' : '') + (node.isExtended() ? 'x' : '');
}

const MAX_MADE = 1000;

/** What each pattern has come to in one compile, by the text that was put into it. */
class MadeRegexps extends Map<prism.Node, Map<string, Value>> {
  static readonly isRecordable = true;

  constructor() {
    super();
  }
}

function compileInterpolatedRegexp(node: prism.InterpolatedRegularExpressionNode, translator: Translator): Code {
  const flags = flagsOf(node);
  const at = node.parts.findIndex((part) => !(part instanceof prism.StringNode));
  const [before, after] = [node.parts.slice(0, at), node.parts.slice(at + 1)];
  if (at < 0 || !after.every((part) => part instanceof prism.StringNode)) {
    const source = compileParts(node.parts, translator);
    return (frame) => makeRegexp(source(frame), flags);
  }
  // Code tries a list of words in one pattern, and joining the pattern's text costs more than a match.
  const head = compileParts(before, translator);
  const word = compileParts(node.parts.slice(at, at + 1), translator);
  const tail = compileParts(after, translator);
  return (frame) => {
    const key = word(frame);
    const all = frame.run.context.service(MadeRegexps);
    let made = all.get(node);
    if (!made) all.set(node, (made = new Map()));
    let regexp = made.get(key);
    if (regexp) return regexp;
    regexp = makeRegexp(head(frame) + key + tail(frame), flags);
    if (made.size < MAX_MADE) made.set(key, regexp);
    return regexp;
  };
}

export const literalRules = (): Rule[] => [
  rule(prism.NilNode, () => constant(null)),
  rule(prism.TrueNode, () => constant(true)),
  rule(prism.FalseNode, () => constant(false)),
  rule(prism.IntegerNode, (node) => constant(literalInteger(node))),
  rule(prism.FloatNode, (node) => constant(new Float(node.value))),
  rule(prism.StringNode, (node) => constant(literalText(node))),
  rule(prism.SymbolNode, (node) => constant(symbol(literalText(node)))),
  rule(prism.InterpolatedStringNode, (node, translator) => compileParts(node.parts, translator)),
  rule(prism.InterpolatedSymbolNode, (node, translator) => {
    const name = compileParts(node.parts, translator);
    return (frame) => symbol(name(frame));
  }),
  rule(prism.EmbeddedStatementsNode, (node, translator) => translator.compile(node.statements)),
  rule(prism.EmbeddedVariableNode, (node, translator) => translator.compile(node.variable)),
  rule(prism.RegularExpressionNode, (node) => {
    const [source, flags] = [literalText(node), flagsOf(node)];
    let regexp: Value | undefined;
    return () => (regexp ??= makeRegexp(source, flags));
  }),
  rule(prism.InterpolatedRegularExpressionNode, compileInterpolatedRegexp),
  rule(prism.ArrayNode, (node, translator) => compileList(node.elements, translator)),
  rule(prism.HashNode, compileHash),
  rule(prism.KeywordHashNode, (node, translator) =>
    node.elements.some((element) => element instanceof prism.AssocSplatNode)
      ? bail('** among arguments is not translated')
      : compileHash(node, translator),
  ),
  rule(prism.ImplicitNode, (node, translator) => translator.compile(node.value)),
  rule(prism.RangeNode, (node, translator) => {
    const [begin, end, excludesEnd] = [
      translator.compile(node.left),
      translator.compile(node.right),
      node.isExcludeEnd(),
    ];
    return (frame) => new Range(begin(frame), end(frame), excludesEnd);
  }),
];
