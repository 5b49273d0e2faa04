import type { ApiServices } from '../../functions/api/operation.ts';
import { decode, encode, readMessage } from '../../functions/api/wire.ts';
import type { KmsSigner } from '../../shared/storage/kms-signer.ts';
import { policyInEnvironment, servedPolicy } from '../commands/classification-policy.ts';
import { usingStorage } from '../storage.ts';
import type { ClientOptions, Transport } from './client.ts';

/** Runs operations here, on storage that the command opens itself. */
export function inProcess<T>(options: ClientOptions, use: (transport: Transport) => Promise<T>): Promise<T> {
  const { state, caKey } = options;
  return usingStorage(options, (storage) => {
    const { table } = storage;
    let kms: KmsSigner | undefined;
    const services: ApiServices = {
      storage,
      policy: async () => (state === undefined ? policyInEnvironment() : servedPolicy(table)),
      // Few operations need the CA, whose libraries are slow to load.
      async authority({ mayCreateKey } = { mayCreateKey: false }) {
        const { CertificateAuthority } = await import('../../shared/pki/authority.ts');
        if (state !== undefined) {
          const { localSigner } = await import('../gateway/local-ca.ts');
          return new CertificateAuthority({ table, signer: await localSigner(state, table, mayCreateKey) });
        }
        if (caKey) kms ??= new (await import('../../shared/storage/kms-signer.ts')).KmsSigner(caKey);
        return new CertificateAuthority({ table, signer: kms });
      },
    };
    return use({
      async send(operation, input) {
        const received = readMessage(operation.input, decode(encode(input)), 'The request');
        return encode(await operation.run(received, services));
      },
    }).finally(() => kms?.close());
  });
}
