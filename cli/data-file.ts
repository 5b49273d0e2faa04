import { readFileSync } from 'node:fs';
import { requirePath } from '../shared/code/sources.ts';
import { decodeSource } from '../shared/code/text.ts';
import { Source } from '../shared/syntax/source.ts';
import { parseYaml } from '../shared/data/yaml.ts';
import { parseJson } from '../shared/values/json.ts';
import type { Value } from '../shared/values/value.ts';

const FACTS_TAG = /^--- !ruby\/object:Puppet::Node::Facts\b/;

/** JSON or YAML, with its types and order. `subject` names the file in an error. */
export function readDataFile(path: string, subject: string): Value {
  requirePath(path, 'file', subject);
  const source = decodeSource(path, readFileSync(path));
  const isJson = path.endsWith('.json') || (!/\.ya?ml$/.test(path) && source.text.trimStart().startsWith('{'));
  if (isJson) return parseJson(source);
  if (!FACTS_TAG.test(source.text)) return parseYaml(source);
  // Puppet's cache of facts is a Ruby object with two times in it, and the YAML of Hiera allows neither.
  return parseYaml(new Source(path, source.text.replace(FACTS_TAG, '---').replace(/^(timestamp|expiration):.*/gm, '')));
}
