import * as prism from '@ruby/prism/src/nodes.js';
import { checkClock } from '../../../../base/limits.ts';
import { isArray, type Value } from '../../../../language/values/value.ts';
import { bail } from '../runtime/bail.ts';
import { Frame, land } from '../runtime/run.ts';
import { compileTarget, type Assign } from './assignment.ts';
import { LEAVE } from './jumps.ts';
import type { Code, LexicalScope, Translator } from './translator.ts';
import { placeOf } from './variables.ts';

class Parameters {
  readonly leading: Assign[] = [];
  readonly optional: { assign: Assign; fallback: Code }[] = [];
  readonly rest: Assign | undefined;
  readonly trailing: Assign[] = [];
  readonly block: Assign | undefined;

  constructor(node: prism.Node | null, translator: Translator) {
    if (node instanceof prism.BlockParametersNode) node = node.parameters;
    if (node instanceof prism.NumberedParametersNode) {
      for (let n = 1; n <= node.maximum; n++) this.leading.push(placeOf({ name: `_${n}`, depth: 0 }, translator).write);
      return;
    }
    if (!node) return;
    if (!(node instanceof prism.ParametersNode) || node.keywords.length > 0 || node.keywordRest) {
      bail('keyword parameters are not translated');
    }
    const target = (parameter: prism.Node): Assign => compileTarget(parameter, translator);
    this.leading = node.requireds.map(target);
    this.optional = node.optionals.map((parameter) => ({
      assign: target(parameter),
      fallback: translator.maybe(parameter instanceof prism.OptionalParameterNode ? parameter.value : parameter),
    }));
    this.rest = node.rest ? target(node.rest) : undefined;
    this.trailing = node.posts.map(target);
    this.block = node.block ? target(node.block) : undefined;
  }

  get min(): number {
    return this.leading.length + this.trailing.length;
  }

  get max(): number {
    return this.rest ? Infinity : this.min + this.optional.length;
  }

  /** Missing arguments are `nil`, and those left over are dropped. */
  bind(frame: Frame, args: readonly Value[]): void {
    let at = 0;
    for (const assign of this.leading) assign(frame, args[at++] ?? null);
    const end = args.length - this.trailing.length;
    for (const { assign, fallback } of this.optional) assign(frame, at < end ? (args[at++] ?? null) : fallback(frame));
    if (this.rest) {
      this.rest(frame, at < end ? args.slice(at, end) : []);
      at = Math.max(at, end);
    }
    for (const assign of this.trailing) assign(frame, args[at++] ?? null);
    this.block?.(frame, frame.block ?? null);
  }
}

/** The parameters and the body of a method, a lambda or a block. */
export class Routine {
  readonly minArgs: number;
  readonly maxArgs: number;
  private readonly parameters: Parameters;
  /** Most blocks have one parameter. */
  private readonly sole: Assign | undefined;
  private readonly body: Code;
  /** Whether a lone array stands for its elements. */
  private readonly spreads: boolean;

  constructor(
    node: { parameters: prism.Node | null; body: prism.Node | null },
    readonly scope: LexicalScope,
    translator: Translator,
    used = true,
  ) {
    const parameters = (this.parameters = translator.within(scope, () => new Parameters(node.parameters, translator)));
    this.minArgs = parameters.min;
    this.maxArgs = parameters.max;
    this.sole = parameters.max === 1 && !parameters.block ? parameters.leading[0] : undefined;
    this.spreads = scope.kind === 'block' && parameters.max > 1 && parameters.min + parameters.optional.length > 0;
    this.body = translator.within(scope, () => translator.compile(node.body, { used, direct: true }));
  }

  run(frame: Frame, args: readonly Value[]): Value {
    const { scope } = this;
    if (this.spreads && args.length === 1 && isArray(args[0])) args = args[0];
    else if (scope.kind !== 'block' && (args.length < this.minArgs || args.length > this.maxArgs)) {
      bail('a method gets too few or too many arguments');
    }
    checkClock();
    if (this.sole) this.sole(frame, args[0] ?? null);
    else this.parameters.bind(frame, args);
    try {
      const value = this.body(frame);
      return value === LEAVE ? frame.result : value;
    } catch (error) {
      if (scope.isLeftByThrow) return land(error, frame, scope);
      throw error;
    }
  }
}
