import { CST, Lexer } from 'yaml';
import { PuppetError, UnsupportedError } from '../errors.ts';
import type { Source } from '../syntax/source.ts';
import { concealed } from './conceal.ts';

// The library follows YAML 1.2. Puppet reads with libyaml, which is laxer about indentation and stricter about tabs.

export function yamlError(source: Source, offset: number, problem: string): PuppetError {
  return new PuppetError(`Invalid YAML: ${problem}`, concealed({ source, offset }));
}

type LexerState = () => Generator<string, unknown>;

/** The private members of the library's lexer that we adjust. Tests fail if a release changes them. */
interface AdjustableLexer {
  /** How far a line must be indented to continue the current value. */
  indentNext: number;
  flowLevel: number;
  lex(text: string): Generator<string, void>;
  blockScalarKeep: boolean;
  parseBlockScalar: LexerState;
  parseQuotedScalar: LexerState;
  parseFlowCollection: LexerState;
  pushUntil(isEnd: (character: string | undefined) => boolean): Generator<string, number>;
  charAt(ahead: number): string | undefined;
}

function createLexer(): AdjustableLexer {
  const lexer = new Lexer() as unknown as AdjustableLexer;
  for (const name of ['parseQuotedScalar', 'parseFlowCollection'] as const) {
    const strict = lexer[name].bind(lexer);
    // Between quotes or brackets, any indentation will do.
    lexer[name] = function* () {
      const { indentNext } = lexer;
      lexer.indentNext = 0;
      const next = yield* strict();
      lexer.indentNext = indentNext;
      return next;
    };
  }
  // Lines of spaces at the end of a block scalar may be part of its text.
  const parseBlockScalar = lexer.parseBlockScalar.bind(lexer);
  lexer.parseBlockScalar = () => {
    lexer.blockScalarKeep = true;
    return parseBlockScalar();
  };
  // An anchor's name ends at the first other character, so `*name: value` has an alias for its key.
  const pushUntil = lexer.pushUntil.bind(lexer);
  lexer.pushUntil = (isEnd) => {
    if (lexer.charAt(0) !== '&' && lexer.charAt(0) !== '*') return pushUntil(isEnd);
    let length = 0;
    return pushUntil((character) => length++ > 0 && !/^[\w-]$/.test(character ?? ''));
  };
  return lexer;
}

// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;
/** libyaml takes these for line breaks, and so drops the blanks beside them. */
const UNICODE_BREAK = /[\u2028\u2029]/;

type LexemeType = ReturnType<typeof CST.tokenType> | 'text';

const BLANK = new Set<LexemeType>(['space', 'newline', 'comment', 'directive-line', 'byte-order-mark']);

/** Finds the tabs that libyaml refuses: those where a key could start. */
class TabCheck {
  private keyCanStart = true;
  /** A plain scalar takes in the blank lines after it, in which tabs are allowed beyond this indentation. */
  private plainIndent: number | undefined;

  constructor(private readonly lexer: AdjustableLexer) {}

  /** The index of a refused tab in the lexeme, or -1. */
  refused(lexeme: string, type: LexemeType, column: number): number {
    if (type === 'newline') this.keyCanStart = true;
    else if (type === 'space') {
      const tab = this.keyCanStart && this.lexer.flowLevel === 0 ? lexeme.indexOf('\t') : -1;
      return this.plainIndent !== undefined && column + tab >= this.plainIndent ? -1 : tab;
    } else {
      const isBlockScalar = type === 'text' && (lexeme === '' || lexeme.endsWith('\n'));
      this.keyCanStart = isBlockScalar || type === 'seq-item-ind' || type === 'explicit-key-ind';
      this.plainIndent = type === 'text' && !isBlockScalar ? this.lexer.indentNext : undefined;
    }
    return -1;
  }
}

/** Psych reads nothing after the first document, which also ends at a line that is indented less than its first. */
class DocumentEnd {
  private hasStarted = false;
  private indent: number | undefined;

  constructor(private readonly lexer: AdjustableLexer) {}

  isAt(type: LexemeType, column: number, startsLine: boolean): boolean {
    if (BLANK.has(type) || this.lexer.flowLevel > 0) return false;
    if (type === 'doc-start' || type === 'doc-end') {
      if (this.hasStarted) return true;
    } else if (this.indent === undefined) {
      if (startsLine) this.indent = column;
    } else if (startsLine && column < this.indent) return true;
    this.hasStarted = true;
    return false;
  }
}

/** The lexemes of the first document. */
export function* lexYaml(source: Source): Generator<string, void> {
  const unprintable = source.text.search(UNPRINTABLE);
  if (unprintable >= 0) {
    throw yamlError(source, unprintable, 'remove this control character, or write it as an escape in double quotes');
  }
  const text = source.text.replace(/\r(?!\n)|\x85/g, '\n');
  const lexer = createLexer();
  const end = new DocumentEnd(lexer);
  const tabs = text.includes('\t') ? new TabCheck(lexer) : undefined;
  const hasUnicodeBreak = UNICODE_BREAK.test(text);
  let [offset, lineStart, startsLine, atText, atBlockText] = [0, 0, true, false, false];
  for (const lexeme of lexer.lex(text)) {
    // The library takes the dash in `[+, -]` for the start of a list.
    if (lexeme === '-' && lexer.flowLevel > 0 && /\S/.test(text.charAt(offset + 1))) atText = true;
    const type: LexemeType = atText ? 'text' : CST.tokenType(lexeme);
    if (type === 'scalar') atText = true;
    else if (lexeme === '' && lexer.flowLevel > 0) atText = false;
    else if (type === 'doc-mode' || type === 'flow-error-end') yield lexeme;
    else {
      const column = offset - lineStart;
      const tab = tabs?.refused(lexeme, type, column) ?? -1;
      if (tab >= 0) throw yamlError(source, offset + tab, 'tabs cannot indent YAML; use spaces');
      if (!(atText && atBlockText) && end.isAt(type, column, startsLine)) return;
      if (atText && lexer.flowLevel > 0) checkFlowText(source, offset, lexeme);
      if (hasUnicodeBreak) checkUnicodeBreaks(source, offset, lexeme);
      if (atText) yield CST.SCALAR;
      yield lexeme;
      offset += lexeme.length;
      if (lexeme.endsWith('\n')) lineStart = offset;
      startsLine = offset === lineStart || (startsLine && type === 'space');
      atBlockText = type === 'block-scalar-header' || (atBlockText && !atText);
      atText = false;
    }
  }
}

/** Between brackets, libyaml allows less without quotes. */
function checkFlowText(source: Source, offset: number, lexeme: string): void {
  const after = source.text.slice(offset + lexeme.length, offset + lexeme.length + 2);
  if (/^[?:]|:\?/.test(lexeme) || /^:[,[\]{}]/.test(after)) {
    throw yamlError(source, offset, 'between brackets, text that starts with ? or : or ends with : must be in quotes');
  }
}

function checkUnicodeBreaks(source: Source, offset: number, lexeme: string): void {
  const at = lexeme.search(/^["']/.test(lexeme) ? /[\s\\][\u2028\u2029]|[\u2028\u2029]\s/ : UNICODE_BREAK);
  if (at < 0) return;
  throw new UnsupportedError(
    'YAML with a Unicode line or paragraph separator is not supported; remove it, or write \\L or \\P in double quotes',
    concealed({ source, offset: offset + at }),
  );
}
