import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { StreamingHandler } from '../../functions/http/handler.ts';
import type { Log } from '../../functions/http/log.ts';
import { InputError } from '../../shared/input.ts';
import { toEvent } from './event.ts';
import { invoke } from './lambda-runtime.ts';

export interface GatewayOptions {
  readonly port: number;
  readonly tls: { readonly key: string; readonly cert: string; readonly ca: string };
  /** AWS has only `required` and `none`. One port for both agents and enrolment needs `optional`. */
  readonly clientCertificates: 'required' | 'optional' | 'none';
  readonly handlerFor: (url: string) => StreamingHandler;
  /** Answers what would go to S3 on AWS, and so has none of Lambda's limits. False for any other request. */
  readonly upload?: (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;
  readonly log: Log;
}

export interface Gateway {
  readonly port: number;
  /** Lets requests that are under way finish, for a few seconds. */
  close(): Promise<void>;
}

/** Lambda's limit, which is lower than API Gateway's own. */
const MAX_EVENT_BYTES = 6 * 1024 * 1024;
const MAX_HEADER_BYTES = 10 * 1024;
const GRACE_MS = 5000;

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify({ message }));
}

/** Absent if too large. The rest is still read, so that the client gets to hear why. */
function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => (size += chunk.length) <= MAX_EVENT_BYTES && chunks.push(chunk));
    request.on('end', () => resolve(size <= MAX_EVENT_BYTES ? Buffer.concat(chunks) : undefined));
    request.on('error', reject);
  });
}

const certificates = new WeakMap<TLSSocket, string | undefined>();

function clientCertificate(socket: TLSSocket): string | undefined {
  if (!certificates.has(socket)) certificates.set(socket, socket.getPeerX509Certificate()?.toString());
  return certificates.get(socket);
}

async function answer(options: GatewayOptions, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (await options.upload?.(request, response)) return;
  const socket = request.socket as TLSSocket;
  const certificate = clientCertificate(socket);
  const body = await readBody(request);
  if (certificate !== undefined && !socket.authorized) {
    return refuse(response, 403, `Forbidden: this CA does not vouch for the client (${socket.authorizationError})`);
  }
  const event = body && toEvent(request, body, certificate);
  // No character grows more than sixfold in JSON.
  const mayBeLarge = (body?.length ?? 0) * 6 + MAX_HEADER_BYTES * 6 > MAX_EVENT_BYTES;
  if (!event || (mayBeLarge && Buffer.byteLength(JSON.stringify(event)) > MAX_EVENT_BYTES)) {
    return refuse(response, 413, 'Request Too Long: a Lambda event is at most 6 MB');
  }
  await invoke(options.handlerFor(event.path), event, ({ statusCode, headers }) =>
    response.writeHead(statusCode, headers),
  );
}

/** HTTPS on 127.0.0.1, turned into Lambda invocations as API Gateway does it. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const settings = {
    ...options.tls,
    minVersion: 'TLSv1.2',
    requestCert: options.clientCertificates !== 'none',
    rejectUnauthorized: options.clientCertificates === 'required',
    maxHeaderSize: MAX_HEADER_BYTES,
    keepAliveTimeout: 60_000,
    noDelay: true,
  } as const;
  const invocations = new Set<Promise<void>>();
  const server = createServer(settings, (request, response) => {
    const invocation = answer(options, request, response).catch((error: unknown) => {
      if (response.destroyed && !response.writableEnded) return;
      options.log.error(String(error), { request: `${request.method} ${request.url}` });
      if (response.headersSent) response.destroy();
      else refuse(response, 502, 'Internal server error');
    });
    invocations.add(invocation);
    void invocation.finally(() => invocations.delete(invocation));
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new InputError(`Port ${options.port} is in use; choose another`) : error;
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
      await Promise.race([Promise.all(invocations), once(AbortSignal.timeout(GRACE_MS), 'abort')]);
    },
  };
}
