import { constants } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { InputError } from '../../shared/base/input.ts';
import { StorageError } from '../../shared/storage/errors.ts';
import { COMMAND_PATH } from '../agent/commands.ts';
import { REPORT_PATH } from '../agent/report.ts';
import type { StreamingHandler } from '../http/handler.ts';
import type { Log } from '../http/log.ts';
import type { ProxyEvent } from '../http/request.ts';
import { CONNECTION_LIMITS, Connections, type ConnectionLimits } from './connections.ts';
import { toEvent } from './event.ts';
import { invoke } from './lambda-runtime.ts';

export interface GatewayOptions {
  readonly address: string;
  readonly port: number;
  readonly tls: { readonly key: string; readonly cert: string; readonly ca: string };
  /** AWS has only `required` and `none`. One port for both agents and enrolment needs `optional`. */
  readonly clientCertificates: 'required' | 'optional' | 'none';
  readonly handlerFor: (url: string) => StreamingHandler;
  /** Answers what would go to S3 on AWS, and so has none of Lambda's limits. False for any other request. */
  readonly upload?: (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;
  /** Whether a request without a certificate has shown the API's token. */
  readonly isOperator?: (request: IncomingMessage) => boolean;
  readonly limits?: ConnectionLimits;
  readonly log: Log;
}

export interface Gateway {
  readonly port: number;
  /** Takes no more requests, and gives those that are under way this long to finish. */
  close(graceMs?: number): Promise<void>;
}

/** Lambda's limit, which is lower than API Gateway's own. */
const MAX_EVENT_BYTES = 6 * 1024 * 1024;
/** A report has a status for each resource, and one that is refused is lost, so here it may be far larger. */
const MAX_REPORT_MB = 64;
const MAX_HEADER_BYTES = 10 * 1024;
/** More than a certificate request may have. Every other route refuses such a client without reading on. */
const MAX_ANONYMOUS_BYTES = 64 * 1024;
const GRACE_MS = 5000;

function refuse(response: ServerResponse, status: number, message: string): void {
  const headers = { 'Content-Type': 'application/json', ...(status === 503 && { 'Retry-After': '5' }) };
  response.writeHead(status, headers).end(JSON.stringify({ message }));
}

/** What was kept of a body. The rest is still read, so that the client gets to hear why it is refused. */
interface Body {
  readonly bytes: Buffer;
  readonly size: number;
  readonly hadRoom: boolean;
}

function readBody(request: IncomingMessage, most: number, takeRoom: (bytes: number) => boolean): Promise<Body> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let [size, hadRoom] = [0, true];
    request.on('data', (chunk: Buffer) => {
      if (size < most && (hadRoom &&= takeRoom(chunk.length))) chunks.push(chunk);
      size += chunk.length;
    });
    request.on('end', () => resolve({ bytes: Buffer.concat(chunks), size, hadRoom }));
    request.on('error', reject);
  });
}

const certificates = new WeakMap<TLSSocket, string | undefined>();

function clientCertificate(socket: TLSSocket): string | undefined {
  if (!certificates.has(socket)) certificates.set(socket, socket.getPeerX509Certificate()?.toString());
  return certificates.get(socket);
}

function fitsLambda(body: Buffer | undefined, event: ProxyEvent): boolean {
  if (!body) return false;
  // No character grows more than sixfold in JSON.
  const mayBeLarge = body.length * 6 + MAX_HEADER_BYTES * 6 > MAX_EVENT_BYTES;
  return !mayBeLarge || Buffer.byteLength(JSON.stringify(event)) <= MAX_EVENT_BYTES;
}

async function answer(
  options: GatewayOptions,
  connections: Connections,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const hangUp = new AbortController();
  response.once('close', () => response.writableEnded || hangUp.abort());
  if (await options.upload?.(request, response)) return;
  const socket = request.socket as TLSSocket;
  const certificate = clientCertificate(socket);
  const isNode = certificate !== undefined && socket.authorized;
  const isReport = isNode && request.method === 'PUT' && request.url?.startsWith(REPORT_PATH);
  const isLarge = isReport || (isNode && request.url?.startsWith(COMMAND_PATH));
  const limit = isLarge ? MAX_REPORT_MB << 20 : MAX_EVENT_BYTES;
  const { bytes, size, hadRoom } = await (isNode || options.isOperator?.(request)
    ? readBody(request, limit, connections.roomFor(request))
    : readBody(request, MAX_ANONYMOUS_BYTES, () => true));
  if (!hadRoom) return refuse(response, 503, 'This client is sending too much at once; try again shortly');
  const isPacked = size <= limit && request.headers['content-encoding'] === 'gzip';
  // API Gateway unpacks a request before it makes the event.
  const unpacked = isPacked
    ? await promisify(gunzip)(bytes, { maxOutputLength: isNode ? limit : MAX_ANONYMOUS_BYTES }).catch(
        (error: NodeJS.ErrnoException) => error,
      )
    : bytes;
  if (unpacked instanceof Error && unpacked.code !== 'ERR_BUFFER_TOO_LARGE')
    return refuse(response, 400, 'The body is not valid gzip');
  const body = size <= limit && !(unpacked instanceof Error) ? unpacked : undefined;
  if (certificate !== undefined && !isNode) {
    return refuse(response, 403, `Forbidden: this CA does not vouch for the client (${socket.authorizationError})`);
  }
  const event = toEvent(request, body ?? Buffer.alloc(0), certificate);
  if (!isReport && !(isLarge ? body : fitsLambda(body, event))) {
    return refuse(response, 413, 'Request Too Long: a Lambda event is at most 6 MB');
  }
  await invoke(
    options.handlerFor(event.path),
    event,
    ({ statusCode, headers }) => response.writeHead(statusCode, headers),
    {
      hungUp: hangUp.signal,
      // The handler refuses it, and notes whose report is lost.
      exceededMb: body ? undefined : MAX_REPORT_MB,
    },
  );
}

/** HTTPS, turned into Lambda invocations as API Gateway does it. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { address, port, limits = CONNECTION_LIMITS } = options;
  const settings = {
    ...options.tls,
    minVersion: 'TLSv1.2',
    // An agent's run uses few connections, and making a ticket holds up the first request of each.
    secureOptions: constants.SSL_OP_NO_TICKET,
    requestCert: options.clientCertificates !== 'none',
    rejectUnauthorized: options.clientCertificates === 'required',
    maxHeaderSize: MAX_HEADER_BYTES,
    handshakeTimeout: limits.greetingMs,
    headersTimeout: limits.greetingMs,
    requestTimeout: limits.requestMs,
    connectionsCheckingInterval: limits.greetingMs / 2,
    keepAliveTimeout: limits.idleMs,
    noDelay: true,
  } as const;
  const invocations = new Set<Promise<void>>();
  const server = createServer(settings, (request, response) => {
    const invocation = answer(options, connections, request, response).catch((error: unknown) => {
      if (response.destroyed && !response.writableEnded) return;
      // An upload's query holds its signature.
      options.log.error(String(error), { request: `${request.method} ${request.url?.split('?')[0]}` });
      if (response.headersSent) response.destroy();
      else if (error instanceof StorageError) refuse(response, 503, 'Storage is not answering; try again shortly');
      else refuse(response, 502, 'Internal server error');
    });
    invocations.add(invocation);
    void invocation.finally(() => invocations.delete(invocation));
  });
  const connections = new Connections(server, limits);
  await once(server.listen(port, address), 'listening').catch((error: NodeJS.ErrnoException) => {
    const fault = new Map([
      ['EADDRINUSE', `Port ${port} is in use; choose another`],
      ['EADDRNOTAVAIL', `This machine has no address ${address}; 0.0.0.0 stands for all that it has`],
      ['EACCES', `This user may not listen on port ${port}; choose one above 1023`],
    ]).get(error.code ?? '');
    throw fault ? new InputError(fault) : error;
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close(graceMs = GRACE_MS) {
      const timer = setTimeout(() => server.closeAllConnections(), graceMs);
      const closed = once(server.close(), 'close');
      connections.drain();
      await closed;
      clearTimeout(timer);
      // Facts are stored after the reply.
      await Promise.race([Promise.all(invocations), once(AbortSignal.timeout(GRACE_MS), 'abort')]);
    },
  };
}
