import type { Environment } from '../code/environment.ts';
import type { CallSite, PuppetFunction } from '../evaluation/context.ts';
import type { Source } from '../syntax/source.ts';
import { CompileRuby } from './host/compile-ruby.ts';
import { callLegacy, callModern, declaredReturnType } from './host/functions.ts';
import { render } from './host/templates.ts';
import { TemplateMethods } from './template-methods.ts';
import { callTranslated, renderTranslated } from './translate/index.ts';
import { usage } from './usage.ts';

export { loadRubyDataType } from './data-types.ts';
export { loadRubyType } from './resource-types.ts';
export { usage as rubyUsage };

/** `STRINGLESS_RUBY=vm` turns translation off, to compare the tiers. */
export const rubyOptions = { translate: process.env.STRINGLESS_RUBY !== 'vm' };

const mayTranslate = (ruby: CompileRuby): boolean => rubyOptions.translate && !ruby.coreChanged;

/** Reads nothing until the function is called. */
export function loadRubyFunction(
  environment: Environment,
  name: string,
  path: string,
  api: 'modern' | 'legacy',
): PuppetFunction {
  return {
    name,
    returnType: (args, site) =>
      api === 'modern'
        ? declaredReturnType(site.scope.context.service(CompileRuby), name, path, args, site)
        : undefined,
    call(args, site, lambda) {
      const ruby = site.scope.context.service(CompileRuby);
      const result = mayTranslate(ruby) ? callTranslated(environment, name, path, api, args, site, lambda) : undefined;
      if (result !== undefined) return result;
      usage.functionCalls++;
      return api === 'modern'
        ? callModern(ruby, name, path, args, site, lambda)
        : callLegacy(ruby, name, path, args, site);
    },
  };
}

export function renderErb(source: Source, site: CallSite): string {
  const ruby = site.scope.context.service(CompileRuby);
  const methods = ruby.context.service(TemplateMethods);
  const result = mayTranslate(ruby) && methods.mayTranslate(source) ? renderTranslated(source, site) : undefined;
  if (result !== undefined) return result;
  usage.renders++;
  return render(ruby, source, site);
}
