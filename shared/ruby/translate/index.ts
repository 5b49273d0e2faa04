import type { Environment } from '../../code/environment.ts';
import type { CallSite, Lambda } from '../../evaluation/context.ts';
import type { Source } from '../../syntax/source.ts';
import type { Value } from '../../values/value.ts';

/** The text of an ERB template, or `undefined` if the VM must render it. */
export function renderTranslated(_source: Source, _site: CallSite): string | undefined {
  return undefined;
}

/** The result of a Ruby function, or `undefined` if the VM must run it. */
export function callTranslated(
  _environment: Environment,
  _name: string,
  _path: string,
  _api: 'modern' | 'legacy',
  _args: readonly Value[],
  _site: CallSite,
  _lambda?: Lambda,
): Value | undefined {
  return undefined;
}

/** Why a file always needs the VM; `undefined` if the fast tier takes it. */
export function whyNotTranslated(_source: Source, _kind: 'template' | 'function'): string | undefined {
  return 'it is not translated';
}
