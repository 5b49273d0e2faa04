import { z } from 'zod';
import { StoredDataError } from './errors.ts';

/** Text that is kept apart from the code: in Secrets Manager, or in a file. */
export interface Secret {
  readonly name: string;
  read(): Promise<string>;
}

const keysSchema = z.record(z.string(), z.string());
const ANY_PATH = '*';
/** So a new key takes effect without a restart, and a compile seldom waits for one. */
const KEPT_MS = 5 * 60_000;

function parse(name: string, text: string): Map<string, string> {
  if (!text.trimStart().startsWith('{')) return new Map([[ANY_PATH, text]]);
  try {
    return new Map(Object.entries(keysSchema.parse(JSON.parse(text))));
  } catch {
    // The parser's own message would quote the secret.
    throw new StoredDataError(`${name} must hold a private key in PEM, or a JSON object from paths to such keys`);
  }
}

/** The secret is one key for every path that `pkcs7_private_key` may name, or JSON from such paths, or `*`, to keys. */
export function eyamlKeys(secret: Secret): (path: string) => Promise<Uint8Array | undefined> {
  let cached: { readonly keys: Map<string, string>; readonly at: number } | undefined;
  return async (path) => {
    if (!cached || Date.now() - cached.at > KEPT_MS)
      cached = { keys: parse(secret.name, await secret.read()), at: Date.now() };
    const pem = cached.keys.get(path) ?? cached.keys.get(ANY_PATH);
    return pem === undefined ? undefined : new TextEncoder().encode(pem);
  };
}
