import { randomBytes, X509Certificate } from 'node:crypto';
import { InputError } from '../input.ts';
import { sha256 } from '../sha256.ts';
import { StoredDataError } from '../storage/errors.ts';
import type { Table } from '../storage/table.ts';
import { issueEmptyCrl, issueLeaf, issueRoot, type Subject } from './issue.ts';
import { AUTHORITY, enrolmentOf, type AuthorityRecord } from './records.ts';
import type { Signer } from './signer.ts';
import { readSigningRequest } from './signing-request.ts';

export interface AuthorityOptions {
  readonly table: Table;
  readonly signer: Signer;
  readonly autosign: boolean;
  /** No node gets one of these, since its certificate would pass for the server's. */
  readonly serverNames: readonly string[];
}

export class CertificateAuthority {
  constructor(private readonly options: AuthorityOptions) {}

  /** Makes the CA's certificate and revocation list, unless they exist. */
  async initialize(): Promise<AuthorityRecord> {
    const { table, signer } = this.options;
    if (!(await table.get(AUTHORITY))) {
      const certificate = await issueRoot(`Stringless CA ${randomBytes(6).toString('hex')}`, signer);
      const crl = await issueEmptyCrl({ certificate, signer });
      await table.put(AUTHORITY, { certificate, crl, updated_at: new Date().toISOString() }, undefined);
    }
    const record = await this.record();
    const certified = new X509Certificate(record.certificate).publicKey.export({ type: 'spki', format: 'der' });
    if (certified.equals(await signer.publicKey())) return record;
    throw new StoredDataError("The CA's key is not the one in its certificate; restore the original key");
  }

  async record(): Promise<AuthorityRecord> {
    const stored = await this.options.table.get(AUTHORITY);
    if (!stored) throw new StoredDataError('The certificate authority has not been set up');
    return stored.value;
  }

  async certificateOf(certname: string): Promise<string | undefined> {
    return (await this.options.table.get(enrolmentOf(certname)))?.value.certificate;
  }

  /** The first key to ask for a name keeps it. Asking again with that key is harmless. */
  async submit(certname: string, request: string): Promise<void> {
    const { table, autosign, serverNames } = this.options;
    if (certname === AUTHORITY.name || serverNames.includes(certname)) {
      throw new InputError(`The name '${certname}' is the server's own; give the node another certname`);
    }
    const subject = await readSigningRequest(request, certname);
    const key = sha256(new Uint8Array(subject.publicKey));
    // A certificate exists for others only once it is stored, so the loser of a race just drops its own.
    for (;;) {
      const stored = await table.get(enrolmentOf(certname));
      if (stored && stored.value.key !== key) {
        const held = stored.value.certificate ? 'a certificate' : 'a waiting request';
        throw new InputError(`'${certname}' already has ${held}, for another key`);
      }
      if (stored && (stored.value.certificate || !autosign)) return;
      const certificate = autosign ? await this.issue(subject) : undefined;
      const enrolment = { key, request, requested_at: new Date().toISOString(), certificate };
      if (await table.put(enrolmentOf(certname), enrolment, stored)) return;
    }
  }

  /** Signs whatever it is given, so it is for the operator's own subjects, such as the server. */
  async issue(subject: Subject): Promise<string> {
    return issueLeaf(subject, { certificate: (await this.record()).certificate, signer: this.options.signer });
  }
}
