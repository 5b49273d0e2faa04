import { z } from 'zod';
import { jsonItems, type Address } from '../storage/items.ts';

const authoritySchema = z.object({ certificate: z.string(), crl: z.string(), updated_at: z.string() });

const enrolmentSchema = z.object({
  /** The SHA-256 of the node's public key. */
  key: z.string(),
  request: z.string(),
  requested_at: z.string(),
  /** Absent until the request is signed. */
  certificate: z.string().optional(),
});

export type AuthorityRecord = z.infer<typeof authoritySchema>;
export type Enrolment = z.infer<typeof enrolmentSchema>;

export const AUTHORITY: Address<AuthorityRecord> = { kind: jsonItems('authority', 1, authoritySchema), name: 'ca' };

const ENROLMENTS = jsonItems('certificate', 1, enrolmentSchema);

export function enrolmentOf(certname: string): Address<Enrolment> {
  return { kind: ENROLMENTS, name: certname };
}
