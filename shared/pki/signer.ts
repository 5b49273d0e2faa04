/** The CA's RSA key. It is never asked for, so KMS can stand behind this: `GetPublicKey`, and `Sign` on a digest. */
export interface Signer {
  /** As DER SubjectPublicKeyInfo. */
  publicKey(): Promise<Uint8Array<ArrayBuffer>>;
  /** RSASSA-PKCS1-v1_5 with SHA-256. */
  sign(data: Uint8Array): Promise<Uint8Array>;
}
