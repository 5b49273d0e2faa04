import { toValue } from '../../shared/classification/data.ts';
import { explainNode } from '../../shared/classification/explain.ts';
import { policyText, SERVED_POLICY, type Policy } from '../../shared/classification/policy.ts';
import { generateYaml } from '../../shared/classification/yaml.ts';
import { InputError, validate } from '../../shared/input.ts';
import type { Table } from '../../shared/storage/table.ts';
import { generateJson } from '../../shared/values/json.ts';
import { indentJson } from '../indent-json.ts';
import { readNodeFile } from '../node-file.ts';
import type { StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';
import { policyOf, type PolicyOptions } from './classification-policy.ts';
import { warn } from './classification-writes.ts';
import { describeExplanation } from './classify-text.ts';

interface ClassifyOptions extends StorageOptions, PolicyOptions {
  readonly explain?: boolean;
  readonly facts?: string;
  readonly agentEnvironment?: string;
  readonly format: 'text' | 'json';
}

const VARIABLE = 'STRINGLESS_ENVIRONMENT_POLICY';

async function stagePolicy(table: Table, { state }: StorageOptions): Promise<Policy | undefined> {
  if (state !== undefined) return (await table.get(SERVED_POLICY))?.value;
  if (process.env[VARIABLE]) return validate(policyText, process.env[VARIABLE], VARIABLE);
  warn([`${VARIABLE} is not set, so the stage's own way of choosing environments is not known`]);
  return undefined;
}

export async function classify(certname: string, options: ClassifyOptions): Promise<void> {
  const { facts, trusted_extensions } = options.facts === undefined ? {} : readNodeFile(options.facts);
  const question = { certname, facts, trusted_extensions, agent_environment: options.agentEnvironment };
  const explanation = await usingStorage(options, async (storage) =>
    explainNode(storage, question, policyOf(options, await stagePolicy(storage.table, options))),
  );
  const shown = options.explain ? explanation : explanation.result;
  if (shown && options.format === 'json') console.log(indentJson(generateJson(toValue(shown))));
  else if (options.explain) console.log(describeExplanation(explanation));
  else if (shown) process.stdout.write(generateYaml(toValue(shown)));
  if (explanation.errors.length > 0) throw new InputError(explanation.errors.join('\n'));
}
