import { isAlias, isMap, isPair, isScalar, isSeq, type Pair, type ParsedNode, type Scalar } from 'yaml';
import { PuppetError } from '../errors.ts';
import type { Source } from '../syntax/source.ts';
import { Hash } from '../values/hash.ts';
import { isArray, type Value } from '../values/value.ts';
import { yamlError } from './yaml-lexer.ts';
import { CORE_TAG, YamlSymbol, refusedTag, resolvePlain, resolveTagged } from './yaml-scalar.ts';
import { parseYamlSyntax } from './yaml-syntax.ts';
import { scalarText } from './yaml-text.ts';

/** How many values a file's aliases may stand for in all. A few lines can otherwise ask for billions. */
export const MAX_ALIASED_VALUES = 1_000_000;
export const MAX_DEPTH = 500;

type Node = ParsedNode | null;
type Entry = Pair<Node, Node>;

interface Anchor {
  /** Absent while the anchored value is being read. */
  value?: Value;
  size: number;
}

const RUBY_MAP_TAG =
  /^(?:!|tag:yaml.org,2002:)(?:set|omap|str)$|^!(?:map|str):|^!ruby\/(?:struct|object(?!:Hash$)|string|array:|range$|exception|hash:|hash-with-ivars|marshalable:)/;
const RUBY_SEQUENCE_TAG = /^!(?:seq|ruby\/array):/;

/** Turns a document's tree into values. An alias gives the very value that its anchor has. */
class Loader {
  private readonly anchors = new Map<string, Anchor>();
  private written = 0;
  private aliased = 0;
  private depth = 0;

  constructor(
    private readonly source: Source,
    private readonly binaries: string[] | undefined,
  ) {}

  value(node: Node): Value {
    const value = this.read(node);
    return value instanceof YamlSymbol ? value.toValue() : value;
  }

  private error(node: ParsedNode, problem: string): PuppetError {
    return yamlError(this.source, node.range[0], problem);
  }

  private read(node: Node): Value {
    if (node === null) return null;
    if (isAlias(node)) return this.alias(node, node.source);
    if (node.anchor === undefined) return this.content(node);
    const anchor: Anchor = { size: 0 };
    const before = this.written + this.aliased;
    this.anchors.set(node.anchor, anchor);
    anchor.value = this.content(node);
    anchor.size = this.written + this.aliased - before;
    return anchor.value;
  }

  private alias(node: ParsedNode, name: string): Value {
    const anchor = this.anchors.get(name);
    if (!anchor) throw this.error(node, 'no anchor above has the name of this alias; if it is text, put it in quotes');
    if (anchor.value === undefined) throw this.error(node, 'an alias cannot be inside the value that it stands for');
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_VALUES) {
      throw this.error(node, `the aliases stand for more than ${MAX_ALIASED_VALUES} values`);
    }
    return anchor.value;
  }

  private content(node: ParsedNode): Value {
    this.written++;
    if (isScalar(node)) return this.scalar(node);
    if (++this.depth > MAX_DEPTH) throw this.error(node, `the data is nested more than ${MAX_DEPTH} deep`);
    const value = this.collection(node);
    this.depth--;
    return value;
  }

  private scalar(node: Scalar.Parsed): Value {
    try {
      const text = scalarText(node);
      if (node.tag !== undefined) return resolveTagged(node.tag, text, this.binaries);
      return node.type === 'PLAIN' || node.type === undefined ? resolvePlain(text) : text;
    } catch (error) {
      throw error instanceof PuppetError ? this.error(node, error.detail) : error;
    }
  }

  private collection(node: ParsedNode): Value {
    const { tag } = node;
    if (tag !== undefined && (isMap(node) ? RUBY_MAP_TAG : RUBY_SEQUENCE_TAG).test(tag)) {
      throw this.error(node, refusedTag(tag).detail);
    }
    if (isMap<Node, Node>(node)) return this.hash(node.items);
    const items = isSeq<Node | Entry>(node) ? node.items : [];
    const values = items.map((item) => (isPair<Node, Node>(item) ? this.hash([item]) : this.value(item)));
    if (tag !== '!omap' && tag !== `${CORE_TAG}omap`) return values;
    if (!values.every((value) => value instanceof Hash && value.size === 1)) {
      throw this.error(node, 'each item of an ordered map must be one key and its value');
    }
    return new Hash(values.flatMap((value) => Array.from(value as Hash)));
  }

  /** A repeated key keeps its first place and its last value. `<<` overrides the keys above it. */
  private hash(entries: readonly Entry[]): Hash {
    const hash = new Hash();
    for (const entry of entries) {
      if (isMissing(entry.key))
        throw this.error(entry.key, 'a colon must follow a key; if it is text, put it in quotes');
      const key = this.read(entry.key);
      const value = this.value(entry.value);
      const merged = key === '<<' && entry.key?.tag !== `${CORE_TAG}str` && hashesToMerge(entry.value, value);
      if (merged) for (const other of merged) other.forEach((item, name) => hash.set(name, item));
      else hash.set(key instanceof YamlSymbol ? key.name : key, value);
    }
    return hash;
  }
}

function isMissing(key: Node): key is Scalar.Parsed {
  return isScalar(key) && key.range[0] === key.range[1] && key.tag === undefined && key.anchor === undefined;
}

/** What `<<` brings in, weakest first. With anything else for a value, it is an ordinary key. */
function hashesToMerge(node: Node, value: Value): readonly Hash[] | undefined {
  if (value instanceof Hash) return [value];
  return isSeq(node) && isArray(value) && value.every((item) => item instanceof Hash) ? value.toReversed() : undefined;
}

/**
 * The first document, as Puppet's safe load gives it; `undef` if there is none. Symbols that are keys become text.
 * The strings that were written as `!!binary` are added to `binaries`.
 */
export function parseYaml(source: Source, binaries?: string[]): Value {
  return new Loader(source, binaries).value(parseYamlSyntax(source));
}
