import { unescape } from 'node:querystring';
import { HttpError } from './errors.ts';
import type { Reply } from './reply.ts';
import type { Request } from './request.ts';

export interface Route {
  readonly method: 'GET' | 'HEAD' | 'POST' | 'PUT';
  /** If it ends in a slash, the rest of the request's path is the key. */
  readonly path: string;
  answer(request: Request, key: string): Reply | Promise<Reply>;
}

export async function route(routes: readonly Route[], request: Request): Promise<Reply> {
  const { method, path } = request;
  const candidates = routes.filter((route) =>
    route.path.endsWith('/') ? path.startsWith(route.path) : path === route.path,
  );
  const found = candidates.find((route) => route.method === method);
  // In a path, a plus sign is not a space.
  if (found) return found.answer(request, unescape(path.slice(found.path.length)));
  if (candidates.length === 0) throw new HttpError(404, `No route for ${method} ${path}`, 'HANDLER_NOT_FOUND');
  throw new HttpError(405, `${path} does not take ${method}`, 'UNSUPPORTED_METHOD');
}
