import { toParameterValue } from '../catalog/reference.ts';
import { PuppetError } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { equals } from '../values/compare.ts';
import { stringify } from '../values/stringify.ts';
import { isArray, isNumeric } from '../values/value.ts';
import type { DeclaredResource } from './declared-resource.ts';
import { compile, withoutParentheses, type Closure } from './expressions.ts';
import { isIn } from './matching.ts';

export type Query = (resource: DeclaredResource) => boolean;

const OPERANDS = new Set<ast.Expression['kind']>(['literal', 'word', 'interpolation', 'variable', 'access']);

function compileOperand(written: ast.Expression): Closure {
  const node = withoutParentheses(written);
  const evaluate = compile(node);
  return (scope) => {
    if (!OPERANDS.has(node.kind)) throw new PuppetError(`A collector's query cannot compare with this expression`);
    return node.kind === 'access' ? toParameterValue(evaluate(scope)) : evaluate(scope);
  };
}

function compileTest(node: ast.Comparison): Closure<Query> {
  const [left, right] = [compileOperand(node.left), compileOperand(node.right)];
  return (scope) => {
    const [name, wanted] = [stringify(left(scope)), right(scope)];
    if (node.operator === '!=') return (resource) => !equals(resource.get(name) ?? null, wanted);
    if (name === 'tag') {
      const values = isArray(wanted) ? wanted : [wanted];
      if (values.some(isNumeric)) throw new PuppetError('Cannot transform a number to a tag');
      const tags = values.map((tag) => stringify(tag).toLowerCase());
      return (resource) => tags.some((tag) => resource.isTagged(tag));
    }
    return (resource) => {
      const value = resource.get(name) ?? null;
      return isArray(value) ? isIn(wanted, value, scope) : equals(value, wanted);
    };
  };
}

/** The values in a query are those at the time when the collector is evaluated. */
export function compileQuery(written: ast.Expression | undefined): Closure<Query> {
  if (!written) return () => () => true;
  const node = withoutParentheses(written);
  if (node.kind === 'comparison') return compileTest(node);
  if (node.kind !== 'logical') {
    return () => {
      throw new PuppetError(`A collector's query must compare attributes with '==' or '!='`, node);
    };
  }
  const [left, right] = [compileQuery(node.left), compileQuery(node.right)];
  return (scope) => {
    const [first, second] = [left(scope), right(scope)];
    if (node.operator === 'and') return (resource) => first(resource) && second(resource);
    return (resource) => first(resource) || second(resource);
  };
}
