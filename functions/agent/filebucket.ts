import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { Digest, Filebucket } from '../../shared/file-server/filebucket.ts';
import { HttpError } from '../http/errors.ts';
import { BINARY_TYPE } from '../http/reply.ts';
import type { Request } from '../http/request.ts';
import type { Route } from '../http/router.ts';
import { forAnyNode } from './authorize.ts';
import type { AgentServices } from './services.ts';

const DIFF_MS = 500;

const notFound = ({ type, hex }: Digest): HttpError =>
  new HttpError(404, `Could not find file_bucket_file ${type}/${hex}`, 'RESOURCE_NOT_FOUND');

function route(
  method: Route['method'],
  answer: (request: Request, digest: Digest) => Promise<Uint8Array | string>,
): Route {
  return {
    method,
    path: '/puppet/v3/file_bucket_file/',
    answer: forAnyNode(async (request, _client, key) => {
      if (request.query().list_all === 'true') throw new HttpError(400, 'A remote filebucket cannot be listed');
      // The file's path may follow. Only a listing would need it.
      const [type = '', hex = ''] = key.split('/');
      return { type: BINARY_TYPE, body: await answer(request, new Digest(type, hex)) };
    }),
  };
}

export function filebucketRoutes({ storage }: AgentServices): Route[] {
  const bucket = new Filebucket(storage.objects);

  async function read(digest: Digest): Promise<Uint8Array> {
    const bytes = await bucket.read(digest);
    if (!bytes) throw notFound(digest);
    return bytes;
  }

  async function diff(from: Digest, to: Digest): Promise<string> {
    const [before, after] = await Promise.all([read(from), read(to)]);
    if (from.hex === to.hex) return '';
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    const options = { context: 3, timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
    const patch =
      isUtf8(before) && isUtf8(after)
        ? createTwoFilesPatch(
            from.hex,
            to.hex,
            decoder.decode(before),
            decoder.decode(after),
            undefined,
            undefined,
            options,
          )
        : undefined;
    return patch ?? `Files ${from.hex} and ${to.hex} differ\n`;
  }

  return [
    route('HEAD', async (_request, digest) => ((await bucket.has(digest)) ? '' : Promise.reject(notFound(digest)))),
    route('GET', (request, digest) => {
      const other = request.query().diff_with;
      return other ? diff(digest, new Digest(digest.type, other)) : read(digest);
    }),
    route('PUT', (request, digest) => bucket.save(digest, request.bytes()).then(() => '')),
  ];
}
