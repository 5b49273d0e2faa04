import type { PuppetFunction } from '../evaluation/context.ts';
import { catalogFunctions } from './catalog.ts';
import { lookupFunctions } from './lookup.ts';
import { templateFunctions } from './templates.ts';

let byName: ReadonlyMap<string, PuppetFunction> | undefined;

// Not a constant: some of these files import the evaluator, which imports this one.
function functions(): ReadonlyMap<string, PuppetFunction> {
  return (byName ??= new Map(
    [catalogFunctions, lookupFunctions, templateFunctions].flat().map((builtin) => [builtin.name, builtin]),
  ));
}

export function builtinFunction(name: string): PuppetFunction | undefined {
  return functions().get(name);
}

export function builtinFunctionNames(): string[] {
  return [...functions().keys()];
}
