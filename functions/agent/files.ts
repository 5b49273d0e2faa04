import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { CodeStore } from '../../shared/code/version/code-store.ts';
import { pointerOf } from '../../shared/code/version/pointer.ts';
import { CHECKSUM_TYPES } from '../../shared/file-server/checksums.ts';
import { FileServer, type MetadataOptions } from '../../shared/file-server/file-server.ts';
import { validate } from '../../shared/input.ts';
import { HttpError } from '../http/errors.ts';
import { JSON_TYPE, jsonReply, type Reply } from '../http/reply.ts';
import type { Request } from '../http/request.ts';
import type { Route } from '../http/router.ts';
import { forAnyNode } from './authorize.ts';
import { environmentQuery, unknownEnvironment } from './environment.ts';
import type { AgentServices } from './services.ts';

/** A larger file is streamed, and not compressed. */
const MAX_HELD_BYTES = 1 << 20;

const wholeNumber = z
  .string()
  .regex(/^-?\d+$/, 'expected a whole number')
  .transform(Number);

const metadataQuery = z.object({
  links: z.enum(['manage', 'follow', 'ignore']).default('manage'),
  checksum_type: z.enum(CHECKSUM_TYPES).default('sha256'),
  source_permissions: z.enum(['ignore', 'use', 'use_when_creating']).default('ignore'),
  recurse: z.string().default('false'),
  recurselimit: wholeNumber.optional(),
  max_files: wholeNumber.default(0),
});

function metadataOptions(request: Request): MetadataOptions {
  request.negotiate([JSON_TYPE]);
  const query = validate(metadataQuery, request.query(), 'The query');
  return {
    links: query.links === 'follow' ? 'follow' : 'manage',
    checksumType: query.checksum_type,
    sourcePermissions: query.source_permissions !== 'ignore',
    depth: query.recurse === 'false' ? 0 : (query.recurselimit ?? Infinity),
    ignore: request.queryValues('ignore'),
    maxFiles: query.max_files,
  };
}

/** `version` differs whenever the server's answers may. */
type Answer = (request: Request, key: string, server: FileServer, version: string) => Promise<Reply | undefined>;

export function fileRoutes({ storage }: AgentServices): Route[] {
  const store = new CodeStore(storage.objects);
  const servers = new LRUCache<string, Promise<FileServer>>({ max: 16 });
  const searches = new LRUCache<string, Uint8Array>({
    maxSize: 32 << 20,
    sizeCalculation: (bytes, key) => bytes.length + key.length,
  });

  const route = (name: string, answer: Answer): Route => ({
    method: 'GET',
    path: `/puppet/v3/${name}/`,
    answer: forAnyNode(async (request, _client, key) => {
      const { environment } = validate(environmentQuery, request.query(), 'The query');
      const pointer = (await storage.table.get(pointerOf(environment)))?.value;
      if (!pointer) throw unknownEnvironment(environment);
      const version = `${environment}/${pointer.code_id}/${pointer.deployed_at}`;
      let server = servers.get(version);
      if (!server) {
        servers.set(version, (server = FileServer.open(store, environment, pointer)));
        server.catch(() => servers.delete(version));
      }
      const reply = await answer(request, key, await server, version);
      if (!reply) throw new HttpError(404, `Could not find ${name} ${key}`, 'RESOURCE_NOT_FOUND');
      return reply;
    }),
  });

  return [
    route('file_metadata', async (request, key, server) => {
      const metadata = await server.metadata(key, metadataOptions(request));
      return metadata && jsonReply(metadata);
    }),

    route('file_metadatas', async (request, key, server, version) => {
      const options = metadataOptions(request);
      const search = JSON.stringify([version, key, options]);
      let body = searches.get(search);
      if (!body) {
        const found = await server.search(key, options);
        if (!found) return undefined;
        searches.set(search, (body = Buffer.from(JSON.stringify(found))));
      }
      return { type: JSON_TYPE, body, isCached: true };
    }),

    route('file_content', async (request, key, server) => {
      const type = request.negotiate(['application/octet-stream']);
      const file = server.file(key);
      if (!file) return undefined;
      const { size, sha256 } = file;
      return {
        type,
        body: size <= MAX_HELD_BYTES ? await store.readBlob(sha256) : { size, chunks: await store.streamBlob(sha256) },
      };
    }),
  ];
}
