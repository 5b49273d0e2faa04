import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { isSameSecret } from '../../functions/api/guards.ts';
import { sha256 } from '../../shared/sha256.ts';
import type { ObjectStore } from '../../shared/storage/object-store.ts';
import { UPLOAD_SECONDS, type Permit, type Upload, type Uploads } from '../../shared/storage/uploads.ts';

const PREFIX = '/uploads/';

/** What presigned URLs are to S3, for the folder that takes its place. */
export class LocalUploads implements Uploads {
  private readonly secret = randomBytes(32);

  constructor(private readonly objects: ObjectStore) {}

  async permit({ key, sha256, size }: Upload): Promise<Permit> {
    const terms = `${PREFIX}${key}?sha256=${sha256}&size=${size}&expires=${Date.now() + UPLOAD_SECONDS * 1000}`;
    return { url: `${terms}&signature=${this.sign(terms)}`, headers: {} };
  }

  /** False if the request is no upload. */
  async receive(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    if (request.method !== 'PUT' || !request.url?.startsWith(PREFIX)) return false;
    const fault = await this.store(request, request.url);
    if (fault === undefined) response.end();
    else
      response.writeHead(403, { 'Content-Type': 'application/xml' }).end(`<Error><Message>${fault}</Message></Error>`);
    return true;
  }

  private async store(request: IncomingMessage, url: string): Promise<string | undefined> {
    const [terms = '', signature = ''] = url.split('&signature=');
    if (!isSameSecret(signature, this.sign(terms))) return 'The signature is wrong';
    const [key = '', query] = terms.slice(PREFIX.length).split('?');
    const permitted = new URLSearchParams(query);
    if (Number(permitted.get('expires')) < Date.now()) return 'The address has expired';
    if (request.headers['content-length'] !== permitted.get('size')) return 'The size is not the one that was signed';
    const bytes = await buffer(request);
    if (sha256(bytes) !== permitted.get('sha256')) return 'The content is not what was signed';
    await this.objects.put(key, bytes);
    return undefined;
  }

  private sign(terms: string): string {
    return createHmac('sha256', this.secret).update(terms).digest('hex');
  }
}
