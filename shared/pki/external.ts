import { verify, X509Certificate } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import { CertificateList, CRLNumber, id_ce_cRLNumber, id_ce_deltaCRLIndicator } from '@peculiar/asn1-x509';
import { InputError } from '../input.ts';
import type { Table } from '../storage/table.ts';
import { readCertificate, serialText } from './identity.ts';
import { pemBlocks, pemOf } from './pem.ts';
import { AUTHORITY, type Revoked } from './records.ts';
import { modificationTime, publish, readPublished } from './revocation-list.ts';

/** By signature algorithm: RSA with PKCS #1, then ECDSA. */
const DIGESTS = new Map([
  ['1.2.840.113549.1.1.5', 'sha1'],
  ['1.2.840.113549.1.1.11', 'sha256'],
  ['1.2.840.113549.1.1.12', 'sha384'],
  ['1.2.840.113549.1.1.13', 'sha512'],
  ['1.2.840.10045.4.3.2', 'sha256'],
  ['1.2.840.10045.4.3.3', 'sha384'],
  ['1.2.840.10045.4.3.4', 'sha512'],
]);

interface Crl {
  readonly der: Buffer;
  readonly fields: CertificateList;
}

function readBlocks<T>(label: string, text: string, read: (der: Buffer) => T): T[] {
  const blocks = pemBlocks(label, text);
  if (blocks.length === 0) throw new InputError(`The file has no "BEGIN ${label}" block`);
  try {
    return blocks.map(read);
  } catch {
    throw new InputError(`A "BEGIN ${label}" block is damaged`);
  }
}

/** The parser's own limit would stop at a few thousand revocations. */
const readCrls = (text: string): Crl[] =>
  readBlocks('X509 CRL', text, (der) => ({
    der,
    fields: AsnConvert.parse(der, CertificateList, { berOptions: { maxNodes: der.length } }),
  }));

function isSignedBy({ fields }: Crl, ca: X509Certificate): boolean {
  const { algorithm } = fields.signatureAlgorithm;
  const digest = DIGESTS.get(algorithm);
  if (!digest) throw new InputError(`A CRL is signed with the algorithm ${algorithm}, which is not supported`);
  const signed = new Uint8Array(fields.tbsCertListRaw ?? new ArrayBuffer(0));
  return verify(digest, signed, ca.publicKey, new Uint8Array(fields.signature));
}

const extensionOf = ({ fields }: Crl, oid: string) => fields.tbsCertList.crlExtensions?.find((e) => e.extnID === oid);

/** Below zero if `a` is the older. Puppet's CA does not always move `thisUpdate`, so the number counts first. */
function compareAge(a: Crl, b: Crl): number {
  const [first, second] = [a, b].map((crl) => {
    const number = extensionOf(crl, id_ce_cRLNumber);
    return number && Number(AsnConvert.parse(number.extnValue, CRLNumber).value);
  });
  if (first !== undefined && second !== undefined && first !== second) return first - second;
  return a.fields.tbsCertList.thisUpdate.getTime().getTime() - b.fields.tbsCertList.thisUpdate.getTime().getTime();
}

function crlOf(ca: X509Certificate, crls: readonly Crl[]): Crl | undefined {
  return crls
    .filter((crl) => !extensionOf(crl, id_ce_deltaCRLIndicator) && isSignedBy(crl, ca))
    .sort(compareAge)
    .at(-1);
}

function revokedIn({ fields }: Crl): Revoked[] {
  return (fields.tbsCertList.revokedCertificates ?? []).map(({ userCertificate, revocationDate }) => ({
    serial: serialText(userCertificate),
    revoked_at: revocationDate.getTime().toISOString(),
  }));
}

interface Link {
  readonly ca: X509Certificate;
  readonly crl: Crl;
  readonly revoked: Revoked[];
}

function readChain(certificates: string, crlText: string): Link[] {
  const crls = readCrls(crlText);
  return readBlocks('CERTIFICATE', certificates, (der) => new X509Certificate(der)).map((ca) => {
    if (!ca.ca) throw new InputError(`'${ca.subject}' is not the certificate of a CA`);
    const crl = crlOf(ca, crls);
    if (!crl) throw new InputError(`No CRL is signed by '${ca.subject}'; each CA of the chain needs one`);
    return { ca, crl, revoked: revokedIn(crl) };
  });
}

/** Whether the CA leads to a root, with no revoked certificate on the way. */
function isInForce(link: Link, chain: readonly Link[]): boolean {
  const { ca } = link;
  const parent = chain.find((other) => ca.checkIssued(other.ca) && ca.verify(other.ca.publicKey));
  if (!parent) throw new InputError(`The certificate of '${ca.issuer}' is missing; give the whole chain, to its root`);
  if (parent === link) return true;
  const serial = serialText(readCertificate(ca.toString()).serialNumber);
  const above = chain.filter((other) => other !== link);
  return !parent.revoked.some((revoked) => revoked.serial === serial) && isInForce(parent, above);
}

export interface ImportedCa {
  readonly name: string;
  readonly inForce: boolean;
  readonly revocations: number;
  readonly nextUpdate?: Date;
}

/** Trusts a site's own CA, by its chain of certificates and their CRLs in PEM. Doing it again brings them up to date. */
export async function importAuthority(table: Table, certificates: string, crls: string): Promise<ImportedCa[]> {
  const links = readChain(certificates, crls);
  const chain = links.map((link) => ({ ...link, name: link.ca.subject, inForce: isInForce(link, links) }));
  if (new Set(chain.map(({ name }) => name)).size < chain.length) {
    throw new InputError('Two certificates of the chain have the same subject');
  }

  const earlier = (await table.get(AUTHORITY)) && (await readPublished(table));
  const before = earlier?.authority.value;
  if (before && !before.external) throw new InputError('There is a CA here already, with certificates of its own');
  const earlierCrls = earlier ? readCrls(earlier.list.crl) : [];
  for (const { ca, crl } of chain) {
    const last = crlOf(ca, earlierCrls);
    if (last && compareAge(crl, last) < 0)
      throw new InputError(`The CRL of '${ca.subject}' is older than the last one`);
  }

  const certificate = chain.map(({ ca }) => ca.toString()).join('');
  const updated_at = certificate === before?.certificate ? before.updated_at : modificationTime(before?.updated_at);
  const list = {
    crl: chain.map(({ crl }) => pemOf('X509 CRL', crl.der)).join(''),
    number: 0,
    issuers: chain.filter(({ inForce }) => inForce).map(({ name, revoked }) => ({ name, revoked })),
  };
  if (
    !(await publish(table, { certificate, updated_at, external: true, server_names: [] }, list, earlier?.authority))
  ) {
    throw new InputError('The CA was changed meanwhile; import it again');
  }
  return chain.map(({ name, inForce, revoked, crl }) => ({
    name,
    inForce,
    revocations: revoked.length,
    nextUpdate: crl.fields.tbsCertList.nextUpdate?.getTime(),
  }));
}
