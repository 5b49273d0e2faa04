import type { NativeType } from '../catalog/resource-type.ts';
import type { Environment } from '../code/environment.ts';
import { UnsupportedError } from '../errors.ts';
import type { CallSite, PuppetFunction } from '../evaluation/context.ts';
import type { Source } from '../syntax/source.ts';
import { callTranslated, renderTranslated } from './translate/index.ts';

function needsVm(path: string | undefined): never {
  throw new UnsupportedError(`${path ?? 'An inline template'} needs the Ruby VM`);
}

export function loadRubyFunction(
  environment: Environment,
  name: string,
  path: string,
  api: 'modern' | 'legacy',
): PuppetFunction {
  return {
    name,
    call(args, site, lambda) {
      const value = callTranslated(environment, name, path, api, args, site, lambda);
      return value === undefined ? needsVm(path) : value;
    },
  };
}

export function renderErb(source: Source, site: CallSite): string {
  return renderTranslated(source, site) ?? needsVm(source.path);
}

export function loadRubyType(_environment: Environment, _name: string, path: string): NativeType | undefined {
  return needsVm(path);
}
