import { LOCAL_SERVER, serverFacts } from '../../shared/classification/server-facts.ts';
import { compileSettings } from '../../shared/code/compile-settings.ts';
import { requireSources } from '../../shared/code/sources.ts';
import { readSettingsFile } from '../../shared/code/settings.ts';
import type { LogLevel } from '../../shared/evaluation/context.ts';
import { InputError } from '../../shared/input.ts';
import { Hash } from '../../shared/values/hash.ts';
import { generateJson } from '../../shared/values/json.ts';
import type { CompilerPool } from '../../shared/worker/pool.ts';
import type { NodeText } from '../../shared/worker/protocol.ts';
import { indentJson } from '../indent-json.ts';
import { readNodeFile, type NodeFile } from '../node-file.ts';
import type { SharedCodeOptions } from '../options.ts';
import { describeFailure } from '../report.ts';

export interface CompileOptions extends SharedCodeOptions {
  readonly environmentDir?: string;
  readonly facts?: string;
  readonly node?: string;
}

const LABELS: Partial<Record<LogLevel, string>> = {
  notice: 'Notice',
  warning: 'Warning',
  err: 'Error',
  alert: 'Alert',
  emerg: 'Emergency',
  crit: 'Critical',
};

function describeNode(options: CompileOptions): NodeText {
  const node: NodeFile = options.facts === undefined ? { facts: new Hash() } : readNodeFile(options.facts);
  const certname = options.node ?? node.certname;
  if (!certname) throw new InputError('Name the node with --node, or give --facts that have its name');
  // An agent always adds this fact; Facter alone does not know it.
  if (!node.facts.has('clientcert')) node.facts.set('clientcert', certname);
  return {
    certname,
    facts: generateJson(Hash.of({ values: node.facts })),
    trustedExtensions: generateJson(node.trusted_extensions ?? null),
    classes: generateJson(node.classes ?? null),
    parameters: generateJson(node.parameters ?? null),
    serverFacts: serverFacts(LOCAL_SERVER),
  };
}

export async function compileNode(compiler: CompilerPool, options: CompileOptions): Promise<void> {
  const { environmentDir: directory = process.cwd(), basemodulepath = [], hieraConfig } = options;
  requireSources({ directory, basemodulepath, hieraConfig });
  const settings = compileSettings(readSettingsFile(directory), hieraConfig);
  const result = await compiler.compile({
    code: { kind: 'disk', directory, basemodulepath, settings },
    node: describeNode(options),
  });
  for (const { level, message } of result.logs) if (LABELS[level]) console.error(`${LABELS[level]}: ${message}`);
  if (!result.ok) throw new InputError(describeFailure(result.error));
  console.log(indentJson(new TextDecoder().decode(result.catalog)));
}
