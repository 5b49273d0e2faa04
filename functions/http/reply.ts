import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { constants, gzip, gzipSync } from 'node:zlib';
import { PUPPET_VERSION } from '../../shared/compiler/node.ts';

/** What a route answers. The handler compresses it, and sets its length and Puppet's version. */
export interface Reply {
  /** 200 unless given. */
  readonly status?: number;
  readonly type: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** The same bytes will be sent again, so their compressed form is worth keeping. */
  readonly isCached?: boolean;
  readonly body: string | Uint8Array | { readonly size: number; readonly chunks: AsyncIterable<Uint8Array> };
}

/** What middy streams to Lambda. */
export interface StreamedReply {
  readonly statusCode: number;
  readonly headers: Record<string, string>;
  readonly body: Readable;
}

export const BINARY_TYPE = 'application/octet-stream';
export const JSON_TYPE = 'application/json';
export const TEXT_TYPE = 'text/plain';

export function jsonReply(value: unknown): Reply {
  return { type: JSON_TYPE, body: JSON.stringify(value) };
}

const WORTH_COMPRESSING = 1024;
/** Below this, handing the work to another thread costs more than it frees. */
const COMPRESS_IN_PLACE = 1024 * 1024;
const GZIP = { level: constants.Z_BEST_SPEED, chunkSize: 64 * 1024 };

const compressed = new WeakMap<Uint8Array, Uint8Array>();

function compress(bytes: Uint8Array): Uint8Array | Promise<Uint8Array> {
  return bytes.length < COMPRESS_IN_PLACE ? gzipSync(bytes, GZIP) : promisify(gzip)(bytes, GZIP);
}

/** All that a reply's form depends on. */
export interface Recipient {
  readonly acceptsGzip: boolean;
  readonly isHead: boolean;
}

/**
 * API Gateway compresses nothing that is streamed, so the function does. It also compresses an empty body, wherever HTTP
 * allows a body at all: streams without a byte have been seen to hang on Lambda.
 */
export async function toStreamedReply(reply: Reply, { acceptsGzip, isHead }: Recipient): Promise<StreamedReply> {
  const headers: Record<string, string> = {
    'Content-Type': reply.type.endsWith('json') ? `${reply.type}; charset=utf-8` : reply.type,
    'X-Puppet-Version': PUPPET_VERSION,
    ...reply.headers,
  };
  let body = typeof reply.body === 'string' ? Buffer.from(reply.body) : reply.body;
  if (isHead || reply.status === 204 || reply.status === 304) body = Buffer.alloc(0);
  else if (!('chunks' in body) && acceptsGzip && (body.length === 0 || body.length >= WORTH_COMPRESSING)) {
    const small = compressed.get(body) ?? (await compress(body));
    if (reply.isCached) compressed.set(body, small);
    body = small;
    headers['Content-Encoding'] = 'gzip';
  }
  headers['Content-Length'] = String('chunks' in body ? body.size : body.length);
  return { statusCode: reply.status ?? 200, headers, body: Readable.from('chunks' in body ? body.chunks : [body]) };
}
