import { z } from 'zod';
import { validate } from '../shared/input.ts';
import { classesSchema, fields, hashSchema } from '../shared/value-schemas.ts';
import { Hash } from '../shared/values/hash.ts';
import { readDataFile } from './data-file.ts';

const nodeSchema = z.object({
  certname: z.string().optional(),
  facts: hashSchema,
  trusted_extensions: hashSchema.optional(),
  classes: classesSchema.optional(),
  parameters: hashSchema.optional(),
});

export type NodeFile = z.infer<typeof nodeSchema>;

const FACTS_WRAPPER = new Set<unknown>(['name', 'values', 'timestamp', 'expiration']);

function nameInFacts(facts: Hash): string | undefined {
  const networking = facts.get('networking');
  const fqdn = networking instanceof Hash ? networking.get('fqdn') : undefined;
  return [facts.get('clientcert'), fqdn, facts.get('fqdn')].find((name) => typeof name === 'string');
}

/** Reads bare facts (Facter), `{name, values}` (Puppet), or `{certname, facts}` with an optional classification. */
export function readNodeFile(path: string): NodeFile {
  const data = validate(hashSchema, readDataFile(path, 'The facts file'), path);
  if (data.has('certname') && data.has('facts')) return validate(fields(nodeSchema), data, path);
  const values = data.get('values');
  if (values instanceof Hash && Array.from(data.keys()).every((key) => FACTS_WRAPPER.has(key))) {
    const name = data.get('name');
    return { certname: typeof name === 'string' ? name : nameInFacts(values), facts: values };
  }
  return { certname: nameInFacts(data), facts: data };
}
