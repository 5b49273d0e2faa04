import { generateKeyPairSync } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { requirePath } from '../../shared/code/sources.ts';
import { ExportStore } from '../../shared/exports/store.ts';
import { InputError, validate } from '../../shared/input.ts';
import { forgetNode } from '../../shared/nodes/history.ts';
import { CertificateAuthority } from '../../shared/pki/authority.ts';
import { changeNameList, createToken, readNameList } from '../../shared/pki/autosign.ts';
import { importAuthority } from '../../shared/pki/external.ts';
import { readInventory, type InventoryEntry } from '../../shared/pki/inventory.ts';
import { readAuthority } from '../../shared/pki/records.ts';
import { isAlternativeName, type Permissions } from '../../shared/pki/signing-request.ts';
import type { Storage } from '../../shared/storage/storage.ts';
import { localSigner, writeCaCertificate } from '../gateway/local-ca.ts';
import type { StorageOptions } from '../options.ts';
import { reportError } from '../report.ts';
import { usingStorage } from '../storage.ts';

interface KeyOptions extends StorageOptions {
  readonly caKey?: string;
}

const HOUR_MS = 3_600_000;

function usingAuthority<T>(
  options: KeyOptions,
  use: (authority: CertificateAuthority, storage: Storage) => Promise<T>,
  mayCreateKey = false,
): Promise<T> {
  const { state, caKey } = options;
  return usingStorage(options, async (storage) => {
    const { table } = storage;
    if (state !== undefined || !caKey) {
      const signer = state === undefined ? undefined : await localSigner(state, table, mayCreateKey);
      return use(new CertificateAuthority({ table, signer }), storage);
    }
    const signer = new (await import('../../shared/storage/kms-signer.ts')).KmsSigner(caKey);
    return use(new CertificateAuthority({ table, signer }), storage).finally(() => signer.close());
  });
}

function readText(path: string, subject: string): string {
  requirePath(path, 'file', subject);
  return readFileSync(path, 'utf8');
}

/** Setting up a CA may be the first thing that is done with a state folder. */
function createState({ state }: StorageOptions): void {
  if (state !== undefined) mkdirSync(state, { recursive: true, mode: 0o700 });
}

export async function initialize(options: KeyOptions & { name?: string }): Promise<void> {
  const name = validate(z.string().min(1).max(64).optional(), options.name, '--name');
  createState(options);
  const { certificate } = await usingAuthority(options, (authority) => authority.initialize(name), true);
  if (options.state !== undefined) writeCaCertificate(options.state, certificate);
  process.stdout.write(certificate);
}

export async function importCa(options: StorageOptions & { certificate: string; crl: string }): Promise<void> {
  const [certificates, crls] = [readText(options.certificate, '--certificate'), readText(options.crl, '--crl')];
  createState(options);
  const chain = await usingStorage(options, ({ table }) => importAuthority(table, certificates, crls));
  for (const { name, inForce, revocations, nextUpdate } of chain) {
    const subject = name.replaceAll('\n', ', ');
    console.log(`${subject}: ${inForce ? `trusted, less ${revocations} revoked` : 'revoked, with all that it signed'}`);
    if (nextUpdate && nextUpdate.getTime() < Date.now()) {
      console.error(`Warning: the CRL of ${subject} has expired, and agents will not accept it`);
    }
  }
}

/** A node chose the values, so they are quoted and cannot steer the terminal. */
function describe({ certname, state, fingerprint, expires_at, alternative_names, extensions }: InventoryEntry): string {
  const quote = (text: string): string =>
    JSON.stringify(text).replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return [
    `${certname}  ${state}${state === 'signed' ? ` until ${expires_at?.slice(0, 10)}` : ''}  (SHA256) ${fingerprint}`,
    ...(alternative_names.length > 0 ? [`alternative names: ${alternative_names.join(', ')}`] : []),
    ...Object.entries(extensions).map(([name, value]) => `${name}: ${quote(value)}`),
  ].join('\n    ');
}

export async function list(options: StorageOptions & { all?: true; format: 'text' | 'json' }): Promise<void> {
  const inventory = await usingStorage(options, async ({ table }) => {
    if (!(await readAuthority(table)).value.external) return readInventory(table);
    throw new InputError("The site's own CA has the requests and certificates; list them there");
  });
  const entries = inventory.filter(({ state }) => options.all || state === 'waiting');
  if (options.format === 'json') console.log(JSON.stringify(entries, undefined, 2));
  else if (entries.length > 0) console.log(entries.map(describe).join('\n'));
  else console.error(options.all ? 'No requests or certificates' : 'No request is waiting');
}

export function sign(certnames: string[], options: KeyOptions & Permissions & { fingerprint?: string }): Promise<void> {
  return usingAuthority(options, async (authority) => {
    for (const certname of new Set(certnames)) {
      await authority.sign(certname, options).then(() => console.log(`Signed ${certname}`), reportError);
    }
  });
}

export async function revoke(certnames: string[], options: KeyOptions): Promise<void> {
  const names = [...new Set(certnames)];
  await usingAuthority(options, (authority) => authority.revoke(names));
  for (const certname of names) console.log(`Revoked ${certname}`);
}

export function clean(certnames: string[], options: KeyOptions): Promise<void> {
  const names = [...new Set(certnames)];
  return usingAuthority(options, async (authority, storage) => {
    const { external } = await authority.record();
    const known = await authority.clean(names);
    for (const certname of names) {
      await new ExportStore(storage).remove(certname);
      await forgetNode(storage, certname);
      if (known.includes(certname)) console.log(`Cleaned ${certname}`);
      else if (external) console.log(`Forgot ${certname}; revoke it at the site's own CA, and import the new CRL`);
      else reportError(new InputError(`'${certname}' has no request or certificate; anything else of it is forgotten`));
    }
  });
}

export async function token(pattern: string, options: StorageOptions & { hours: number }): Promise<void> {
  console.log(await usingStorage(options, ({ table }) => createToken(table, pattern, options.hours * HOUR_MS)));
}

export async function autosign(
  options: StorageOptions & { file?: string; add?: string[]; remove?: string[] },
): Promise<void> {
  const { file, add = [], remove = [] } = options;
  const lines = file === undefined ? undefined : readText(file, '--file').split('\n');
  if (lines?.[0]?.startsWith('#!')) throw new InputError('A policy executable cannot be run; use names or tokens');
  const given = lines?.map((line) => line.trim().toLowerCase()).filter((line) => line !== '' && !line.startsWith('#'));

  function change(stored: string[]): string[] {
    const patterns = [...(given ?? stored), ...add];
    const absent = remove.find((pattern) => !patterns.includes(pattern));
    if (absent !== undefined) throw new InputError(`'${absent}' is not on the list`);
    return patterns.filter((pattern) => !remove.includes(pattern));
  }
  const isChange = given !== undefined || add.length + remove.length > 0;
  const patterns = await usingStorage(options, ({ table }) =>
    isChange ? changeNameList(table, change) : readNameList(table),
  );
  for (const pattern of patterns) console.log(pattern);
}

export async function certifyServer(given: string[], options: KeyOptions & { out: string }): Promise<void> {
  const hostName = z.string().toLowerCase().refine(isAlternativeName, 'expected a host name or an IP address');
  const names = validate(z.tuple([hostName], hostName), given, 'A name');
  const { out } = options;
  if (existsSync(join(out, 'key.pem'))) throw new InputError(`${out} has a key already; choose another folder`);
  mkdirSync(out, { recursive: true, mode: 0o700 });
  const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const publicKey = new Uint8Array(keys.publicKey.export({ type: 'spki', format: 'der' })).buffer;
  await usingAuthority(options, async (authority) => {
    writeFileSync(join(out, 'certificate.pem'), await authority.certifyServer(names, publicKey));
    writeFileSync(join(out, 'key.pem'), keys.privateKey.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600 });
    writeFileSync(join(out, 'ca.pem'), (await authority.record()).certificate);
  });
  console.log(`Wrote key.pem, certificate.pem and ca.pem in ${out}`);
}
