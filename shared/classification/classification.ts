import { z } from 'zod';
import { validate } from '../input.ts';
import { environmentName } from '../names.ts';
import type { Address, ItemKind } from '../storage/items.ts';
import { Source } from '../syntax/source.ts';
import { classesSchema, fields, hashSchema } from '../value-schemas.ts';
import { Hash } from '../values/hash.ts';
import { generateJson, parseJson } from '../values/json.ts';
import type { Value } from '../values/value.ts';

/** What is set for one node, in the shape that an external node classifier prints. */
export interface Classification {
  /** From each name to its parameters, or to `undef`. */
  readonly classes: Hash;
  readonly parameters: Hash;
  /** Overrules the one that the agent asks for. */
  readonly environment?: string;
}

const CLASS_NAME = /^(::)?[a-z][a-z0-9_]*(::[a-z][a-z0-9_]*)*$/i;

const schema = fields(
  z.strictObject({
    classes: classesSchema
      .nullish()
      .transform((classes) => (classes instanceof Hash ? classes : new Hash(classes?.map((name) => [name, null]))))
      .superRefine((classes, context) => {
        for (const name of classes.keys()) {
          if (!CLASS_NAME.test(String(name))) context.addIssue(`'${String(name)}' is not a class name`);
        }
      }),
    parameters: hashSchema.nullish().transform((parameters) => parameters ?? new Hash()),
    environment: environmentName.nullish().transform((name) => name ?? undefined),
  }),
);

export function toClassification(value: Value, subject: string): Classification {
  return validate(schema, value, subject);
}

export function classificationJson({ classes, parameters, environment }: Classification): string {
  return generateJson(Hash.of({ classes, parameters, ...(environment && { environment }) }));
}

/** JSON text, because DynamoDB's own maps lose their order and its numbers the difference between 1 and 1.0. */
export const CLASSIFICATIONS: ItemKind<Classification> = {
  name: 'classification',
  format: 1,
  encode: classificationJson,
  decode: (text) => toClassification(parseJson(new Source(undefined, text)), 'Its data'),
};

export function classificationOf(certname: string): Address<Classification> {
  return { kind: CLASSIFICATIONS, name: certname };
}
