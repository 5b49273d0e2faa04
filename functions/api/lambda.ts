import { Logger } from '@aws-lambda-powertools/logger';
import { z } from 'zod';
import { policyText } from '../../shared/classification/policy.ts';
import { validate } from '../../shared/input.ts';
import { CertificateAuthority } from '../../shared/pki/authority.ts';
import { openAwsStorage } from '../../shared/storage/aws-storage.ts';
import { KmsSigner } from '../../shared/storage/kms-signer.ts';
import { S3Uploads } from '../../shared/storage/s3-uploads.ts';
import { iamGuard } from './guards.ts';
import { createApiHandler } from './handler.ts';

const environmentSchema = z.object({
  STRINGLESS_TABLE: z.string(),
  STRINGLESS_BUCKET: z.string(),
  STRINGLESS_ENVIRONMENT_POLICY: policyText.optional(),
  /** Without it, nothing can be signed or revoked. */
  STRINGLESS_CA_KEY: z.string().optional(),
});

const settings = validate(environmentSchema, process.env, "The function's environment");
const storage = openAwsStorage(settings.STRINGLESS_TABLE, settings.STRINGLESS_BUCKET);
const key = settings.STRINGLESS_CA_KEY;
const authority = new CertificateAuthority({ table: storage.table, signer: key ? new KmsSigner(key) : undefined });

export const handler = createApiHandler(
  {
    storage,
    uploads: new S3Uploads(settings.STRINGLESS_BUCKET),
    authority: async () => authority,
    policy: async () => settings.STRINGLESS_ENVIRONMENT_POLICY,
  },
  iamGuard,
  new Logger({ serviceName: 'stringless-api' }),
);
