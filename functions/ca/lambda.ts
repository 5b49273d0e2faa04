import { Logger } from '@aws-lambda-powertools/logger';
import { z } from 'zod';
import { validate } from '../../shared/input.ts';
import { CertificateAuthority } from '../../shared/pki/authority.ts';
import { KmsSigner } from '../../shared/storage/kms-signer.ts';
import { Table } from '../../shared/storage/table.ts';
import { createCaHandler } from './handler.ts';

const environmentSchema = z.object({
  STRINGLESS_TABLE: z.string(),
  STRINGLESS_CA_KEY: z.string(),
  STRINGLESS_SERVER_NAME: z.string(),
  STRINGLESS_CA_SERVER_NAME: z.string(),
});

const settings = validate(environmentSchema, process.env, "The function's environment");

export const handler = createCaHandler(
  new CertificateAuthority({
    table: new Table(settings.STRINGLESS_TABLE),
    signer: new KmsSigner(settings.STRINGLESS_CA_KEY),
    serverNames: [settings.STRINGLESS_SERVER_NAME, settings.STRINGLESS_CA_SERVER_NAME].map((n) => n.toLowerCase()),
  }),
  new Logger({ serviceName: 'stringless-ca' }),
  `https://${settings.STRINGLESS_SERVER_NAME}`,
);
