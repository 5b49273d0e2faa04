import { createPrivateKey, createPublicKey, generateKeyPair, sign } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Signer } from '../pki/signer.ts';

/** A file in place of KMS. The key is made if there is none. */
export async function openKeyFile(path: string): Promise<Signer> {
  if (!existsSync(path)) {
    const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 3072 });
    await writeFile(`${path}.partial`, privateKey.export({ type: 'pkcs8', format: 'pem' }), {
      mode: 0o600,
      flush: true,
    });
    await rename(`${path}.partial`, path);
  }
  const key = createPrivateKey(await readFile(path));
  return {
    publicKey: async () => new Uint8Array(createPublicKey(key).export({ type: 'spki', format: 'der' })),
    sign: (data) => promisify(sign)('sha256', data, key),
  };
}
