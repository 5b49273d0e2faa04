import { X509Certificate } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import { Certificate, type TBSCertificate } from '@peculiar/asn1-x509';
import { trustedExtensions } from './extensions.ts';

export const COMMON_NAME = '2.5.4.3';

/** Who a client is, by a certificate that the gateway has verified. */
export interface Identity {
  readonly certname: string;
  /** `$trusted['extensions']` as JSON. */
  readonly extensions: string;
}

export function readCertificate(pem: string): TBSCertificate {
  return AsnConvert.parse(new X509Certificate(pem).raw, Certificate).tbsCertificate;
}

/** Absent unless the subject has exactly one common name. */
export function readIdentity(pem: string): Identity | undefined {
  const { subject, extensions = [] } = readCertificate(pem);
  const [name, another] = Array.from(subject, (part) => [...part])
    .flat()
    .filter(({ type }) => type === COMMON_NAME);
  if (!name || another) return undefined;
  return {
    certname: name.value.toString(),
    extensions: JSON.stringify(Object.fromEntries(trustedExtensions(extensions))),
  };
}
