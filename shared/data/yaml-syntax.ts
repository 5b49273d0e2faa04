import { Composer, Parser, type CST, type ParsedNode, type YAMLError } from 'yaml';
import type { Source } from '../syntax/source.ts';
import { lexYaml, yamlError } from './yaml-lexer.ts';

const QUOTE_IT = 'put the value in quotes';
const INDENTATION = 'check the indentation, and that brackets and quotes are closed';

/** The library's own messages quote the text, which may be a secret. */
const PROBLEMS: Partial<Record<YAMLError['code'], string>> = {
  ALIAS_PROPS: 'an alias cannot have an anchor or a tag',
  BAD_ALIAS: `* and & must be followed by an anchor's name; if this is text, ${QUOTE_IT}`,
  BAD_DIRECTIVE: `a line that starts with % must be a directive; if this is text, ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'this is no escape sequence; double the backslash, or use single quotes',
  BAD_INDENT: `this does not line up with what comes before; ${INDENTATION}`,
  BAD_SCALAR_START: `a value without quotes cannot start with any of , % @ \` | >; ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `a value without quotes cannot hold a colon and a space; ${QUOTE_IT}, or check the indentation`,
  BLOCK_IN_FLOW: 'inside brackets, items are separated by commas; a comma or a closing bracket may be missing',
  KEY_OVER_1024_CHARS: 'a key cannot be longer than 1024 characters',
  MISSING_CHAR: 'something is missing here: a closing quote or bracket, a comma, or a colon and a space after a key',
  MULTILINE_IMPLICIT_KEY: 'a key must be on one line, with a colon and a space after it',
  RESOURCE_EXHAUSTION: 'the data is nested too deeply',
  TAB_AS_INDENT: 'tabs cannot indent YAML; use spaces',
  TAG_RESOLVE_FAILED: `a value that starts with ! is a tag; if this is text, ${QUOTE_IT}`,
};
const UNEXPECTED = `this was not expected here; ${INDENTATION}, or ${QUOTE_IT}`;

/** The library refuses these, and libyaml does not. */
function isTolerated(error: YAMLError): boolean {
  return error.message.startsWith('Comments must be separated');
}

function* tokens(source: Source): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of lexYaml(source)) yield* parser.next(lexeme);
  yield* parser.end();
}

/** The first document's tree, with every scalar left as text. */
export function parseYamlSyntax(source: Source): ParsedNode | null {
  const composer = new Composer({
    schema: 'failsafe',
    merge: false,
    resolveKnownTags: false,
    uniqueKeys: false,
    keepSourceTokens: true,
  });
  try {
    const [document] = composer.compose(tokens(source), true, source.text.length);
    const errors = document?.errors.filter((error) => !isTolerated(error)) ?? [];
    const [first] = errors.sort((a, b) => a.pos[0] - b.pos[0]);
    if (first) throw yamlError(source, first.pos[0], PROBLEMS[first.code] ?? UNEXPECTED);
    return document?.contents ?? null;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw yamlError(source, 0, 'the data is nested too deeply');
  }
}
