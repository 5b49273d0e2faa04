import { LRUCache } from 'lru-cache';
import type { Environment } from '../code/environment.ts';
import { Memo } from '../code/memo.ts';
import { readSource } from '../code/text.ts';
import { PuppetError } from '../errors.ts';
import type { CallSite, PuppetFunction } from '../evaluation/context.ts';
import { Template } from '../evaluation/epp.ts';
import { withoutLocals } from '../evaluation/routine.ts';
import { containerScope } from '../evaluation/scope.ts';
import { didYouMean } from '../evaluation/suggest.ts';
import { renderErb } from '../ruby/index.ts';
import { parseEpp } from '../syntax/parse.ts';
import { Source } from '../syntax/source.ts';
import type { Hash } from '../values/hash.ts';
import { stringify } from '../values/stringify.ts';
import type { Value } from '../values/value.ts';
import { defineFunction } from './define.ts';
import { findTemplate } from './find-file.ts';
import { defineLegacyFunction } from './legacy.ts';

const sources = new Memo<Source | undefined>(10_000);
const eppFiles = new Memo<Template>(10_000);
const inlineEpp = new LRUCache<string, Template>({
  max: 1000,
  maxSize: 4_000_000,
  sizeCalculation: (_, text) => text.length + 1,
});

function missingTemplate(environment: Environment, name: string): PuppetError {
  const [moduleName = '', ...rest] = name.split('/');
  const module = environment.modules.get(moduleName);
  if (!module)
    return new PuppetError(`Could not find template '${name}'.${moduleName && ` There is no module '${moduleName}'.`}`);
  const folder = [module.path, 'templates', ...rest.slice(0, -1)].join('/');
  const hint = didYouMean(rest.at(-1) ?? '', environment.files.list(folder) ?? []);
  return new PuppetError(`Could not find template '${name}'. Looked in ${folder}.${hint}`);
}

/** An environment's templates, by the names that manifests give them. */
class Templates {
  private readonly erb = new LRUCache<string, Source>({ max: 10_000 });
  private readonly epp = new LRUCache<string, Template>({ max: 10_000 });

  constructor(private readonly environment: Environment) {}

  source(name: string): Source {
    const { environment } = this;
    const known = this.erb.get(name);
    if (known) return known;
    const path = findTemplate(environment, name);
    const source = path && environment.files.memoize(sources, path, () => readSource(environment.files, path));
    if (!source) throw missingTemplate(environment, name);
    this.erb.set(name, source);
    return source;
  }

  template(name: string): Template {
    const { files } = this.environment;
    let template = this.epp.get(name);
    if (!template) {
      const exact = name.endsWith('.epp') || (name.startsWith('/') && files.kind(name));
      const { path = '' } = this.source(exact ? name : `${name}.epp`);
      template = files.memoize(
        eppFiles,
        path,
        () => new Template(parseEpp(readSource(files, path) ?? new Source(path, ''))),
      );
      this.epp.set(name, template);
    }
    return template;
  }
}

const templatesOf = ({ scope }: CallSite): Templates => scope.context.environment.service(Templates);

const EPP_PARAMETERS = String.raw`Hash[Pattern[/^\w+$/], Any] $parameters?`;

function erbFunction(name: string, sourceOf: (argument: string, site: CallSite) => Source): PuppetFunction {
  return defineLegacyFunction(name, ['+$templates'], (args: readonly Value[], site) =>
    args.map((argument) => renderErb(sourceOf(stringify(argument), site), site)).join(''),
  );
}

export const templateFunctions: readonly PuppetFunction[] = [
  defineFunction('epp', {
    params: ['String $path', EPP_PARAMETERS],
    run([name, args]: readonly [string, Hash?], site) {
      const template = templatesOf(site).template(name);
      const { global } = containerScope(site.scope);
      return withoutLocals(global, () => template.render(args, global));
    },
  }),

  defineFunction('inline_epp', {
    params: ['String $template', EPP_PARAMETERS],
    run([text, args]: readonly [string, Hash?], site) {
      let template = inlineEpp.get(text);
      if (!template) inlineEpp.set(text, (template = new Template(parseEpp(new Source(undefined, text)))));
      return template.render(args, containerScope(site.scope));
    },
  }),

  erbFunction('template', (name, site) => templatesOf(site).source(name)),
  erbFunction('inline_template', (text) => new Source(undefined, text)),
];
