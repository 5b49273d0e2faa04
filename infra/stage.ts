import { z } from 'zod';
import { policySchema } from '../shared/classification/policy.ts';
import { InputError, validate } from '../shared/input.ts';
import { DEFAULT_RETENTION_DAYS } from '../shared/nodes/retention.ts';

const certificateArn = z
  .string()
  .regex(/^arn:aws[\w-]*:acm:[\w-]+:\d{12}:certificate\/.+$/, "expected an ACM certificate's ARN");

const stageSchema = z.strictObject({
  account: z
    .string()
    .regex(/^\d{12}$/, 'expected 12 digits')
    .optional(),
  region: z.string().min(1),
  /** The agents' `server`. */
  domain: z.hostname(),
  /** The server's certificate: issued by the Puppet CA, and imported into ACM. */
  certificateArn,
  /** A public certificate from ACM for the same domain, which proves that it is yours. */
  ownershipCertificateArn: certificateArn,
  /** The Puppet CA's certificate, in S3. API Gateway reads it again only when `version` changes. */
  truststore: z.strictObject({ bucket: z.string().min(3), key: z.string().min(1), version: z.string().optional() }),
  /** A secret in Secrets Manager with the eyaml keys. */
  eyamlSecretArn: z
    .string()
    .regex(/^arn:aws[\w-]*:secretsmanager:.+:secret:.+-\w{6}$/, "expected a secret's complete ARN")
    .optional(),
  /** Whether the table and the bucket outlive the stack. */
  retainData: z.boolean().default(true),
  /** How long facts and reports are kept. */
  retentionDays: z.int().min(1).default(DEFAULT_RETENTION_DAYS),
  /** Who chooses a node's environment. */
  environmentPolicy: policySchema.prefault({}),
  /** Lambda gives a whole core from 1,769 MB. */
  memoryMb: z.int().min(512).max(10_240).default(2048),
  compileSeconds: z.int().min(1).max(240).default(60),
});

export type StageSettings = z.infer<typeof stageSchema>;

/** Picks a stage from the `stages` of cdk.json. */
export function readStage(stages: unknown, name: unknown): StageSettings {
  const all = new Map(Object.entries(validate(z.record(z.string(), z.unknown()), stages, "cdk.json's context.stages")));
  if (typeof name !== 'string' || !all.has(name)) {
    throw new InputError(`Choose a stage with -c stage=NAME. cdk.json has: ${[...all.keys()].join(', ')}`);
  }
  return validate(stageSchema, all.get(name), `The stage '${name}' in cdk.json`);
}
