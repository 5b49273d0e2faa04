import { createPublicKey } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import { Extension, id_ce_subjectAltName } from '@peculiar/asn1-x509';
import { Pkcs10CertificateRequest } from '@peculiar/x509';
import { InputError } from '../input.ts';
import { describesNode, extensionName, grantsAuthority } from './extensions.ts';
import type { Subject } from './issue.ts';

const CURVES = new Set(['prime256v1', 'secp384r1', 'secp521r1']);
const MAX_REQUEST_BYTES = 32_768;

/** API Gateway accepts no weaker key in a client's certificate. */
function isStrong(publicKey: ArrayBuffer): boolean {
  const key = createPublicKey({ key: Buffer.from(publicKey), type: 'spki', format: 'der' });
  const { modulusLength = 0, namedCurve = '' } = key.asymmetricKeyDetails ?? {};
  return key.asymmetricKeyType === 'rsa' ? modulusLength >= 2048 : CURVES.has(namedCurve);
}

async function parse(pem: string): Promise<Required<Omit<Subject, 'name' | 'alternativeNames'>> & { names: string[] }> {
  try {
    const request = new Pkcs10CertificateRequest(pem);
    const publicKey = request.publicKey.rawData;
    if (!isStrong(publicKey)) throw new InputError('The key must be RSA of 2048 bits or more, or on a NIST curve');
    if (!(await request.verify())) throw new InputError('The certificate request is not signed by its own key');
    const extensions = request.extensions.map(({ rawData }) => AsnConvert.parse(rawData, Extension));
    return { names: request.subjectName.getField('CN'), publicKey, extensions };
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('The body is not a certificate request in PEM');
  }
}

function describeExtension(oid: string): string {
  if (oid === id_ce_subjectAltName) return 'alternative names';
  return `the ${grantsAuthority(oid) ? 'authorization ' : ''}extension ${extensionName(oid)}`;
}

/** What a node's request may have certified: its one name, its key, and the extensions that only describe it. */
export async function readSigningRequest(pem: string, certname: string): Promise<Subject> {
  if (pem.length > MAX_REQUEST_BYTES)
    throw new InputError(`A certificate request is at most ${MAX_REQUEST_BYTES} bytes`);
  const { names, publicKey, extensions } = await parse(pem);
  if (names.length !== 1 || names[0] !== certname) {
    throw new InputError(`The certificate request is for '${names.join("' and '")}', not for '${certname}'`);
  }
  const oids = extensions.map(({ extnID }) => extnID);
  const refused = oids.find((oid) => !describesNode(oid));
  if (refused)
    throw new InputError(`The certificate request asks for ${describeExtension(refused)}, which is not allowed`);
  if (new Set(oids).size < oids.length) throw new InputError('The certificate request asks for an extension twice');
  // No TLS library would accept a certificate with a critical extension that it does not know.
  return {
    name: certname,
    publicKey,
    extensions: extensions.map((asked) => new Extension({ ...asked, critical: false })),
  };
}
