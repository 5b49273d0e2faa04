import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { createAgentHandler } from '../../functions/agent/handler.ts';
import { createCaHandler } from '../../functions/ca/handler.ts';
import { LOCAL_SERVER } from '../../shared/classification/server-facts.ts';
import { DiskFiles } from '../../shared/code/disk-files.ts';
import { CodeStore } from '../../shared/code/version/code-store.ts';
import { CertificateAuthority } from '../../shared/pki/authority.ts';
import { openKeyFile } from '../../shared/storage/key-file.ts';
import { codeServices } from '../../shared/worker/code-services.ts';
import { startCompiler } from '../compiler.ts';
import { startGateway, type GatewayOptions } from '../gateway/gateway.ts';
import { installLambdaRuntime } from '../gateway/lambda-runtime.ts';
import { deployFolders, type FolderOptions } from '../local/deploy-folders.ts';
import { startExpiry } from '../local/expiry.ts';
import { openState } from '../local/state.ts';
import { terminalLog as log } from '../local/terminal-log.ts';
import type { LimitOptions } from '../options.ts';

export interface ServeOptions extends FolderOptions, LimitOptions {
  readonly port: number;
  readonly caPort?: number;
  readonly autosign?: boolean;
  readonly workers?: number;
  readonly retentionDays: number;
}

const SERVER_NAMES = [LOCAL_SERVER.name, 'puppet', '127.0.0.1'];

/** Agents trust the CA and not this key, so each start makes a new one and none is stored. */
async function serverCredentials(authority: CertificateAuthority): Promise<GatewayOptions['tls']> {
  const { certificate: ca } = await authority.initialize();
  const keys = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  const publicKey = new Uint8Array(keys.publicKey.export({ type: 'spki', format: 'der' })).buffer;
  const cert = await authority.issue({ name: LOCAL_SERVER.name, publicKey, alternativeNames: SERVER_NAMES });
  return { ca, cert, key: keys.privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() };
}

type Keep = <T extends { close(): Promise<void> }>(resource: T) => T;

async function start(options: ServeOptions, keep: Keep): Promise<void> {
  const storage = keep(await openState(options.state, 'server'));
  const [signer, keys] = await Promise.all([
    openKeyFile(join(options.state, 'ca-key.pem')),
    deployFolders(storage, options, log),
  ]);
  const readKey = async (path: string): Promise<Uint8Array | undefined> => {
    const onDisk = keys.get(path);
    return onDisk === undefined ? undefined : new DiskFiles().read(onDisk);
  };
  const size = options.workers ?? Math.min(availableParallelism(), 4);
  const services = { ...codeServices(new CodeStore(storage.objects)), readKey };
  const compiler = keep(startCompiler(options, { size, services }));

  const autosign = options.autosign ?? false;
  const authority = new CertificateAuthority({ table: storage.table, signer, autosign, serverNames: SERVER_NAMES });
  const tls = await serverCredentials(authority);
  writeFileSync(join(options.state, 'ca.pem'), tls.ca);

  const { retentionDays } = options;
  keep(startExpiry(storage.objects, retentionDays, log));

  installLambdaRuntime();
  const agent = createAgentHandler({ storage, compiler, server: LOCAL_SERVER, retentionDays, log });
  const ca = createCaHandler(authority, log);
  const listen = async (door: Omit<GatewayOptions, 'tls' | 'log'>): Promise<string> =>
    `https://localhost:${keep(await startGateway({ ...door, tls, log })).port}`;

  const { port, caPort } = options;
  if (caPort === undefined) {
    const handlerFor: GatewayOptions['handlerFor'] = (path) => (path.startsWith('/puppet-ca/') ? ca : agent);
    console.log(`Serving on ${await listen({ port, clientCertificates: 'optional', handlerFor })}`);
  } else {
    const caUrl = await listen({ port: caPort, clientCertificates: 'none', handlerFor: () => ca });
    const agentUrl = await listen({ port, clientCertificates: 'required', handlerFor: () => agent });
    console.log(`Serving on ${agentUrl}, with the CA on ${caUrl}`);
  }
}

/** Runs until SIGINT or SIGTERM. */
export async function serve(options: ServeOptions): Promise<void> {
  const resources: { close(): Promise<void> }[] = [];
  try {
    await start(options, (resource) => {
      resources.push(resource);
      return resource;
    });
    await new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop));
  } finally {
    for (const resource of resources.reverse()) await resource.close();
  }
}
