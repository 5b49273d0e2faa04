import { validate } from '../../shared/input.ts';
import { certname } from '../../shared/names.ts';
import type { CertificateAuthority } from '../../shared/pki/authority.ts';
import { HttpError } from '../http/errors.ts';
import { createHandler, type StreamingHandler } from '../http/handler.ts';
import type { Log } from '../http/log.ts';
import { TEXT_TYPE, type Reply } from '../http/reply.ts';
import type { Request } from '../http/request.ts';

const PREFIX = '/puppet-ca/v1';

const nameIn = (key: string): string => validate(certname, key, `The name '${key}'`);

export function createCaHandler(authority: CertificateAuthority, log: Log): StreamingHandler {
  const published =
    (part: 'certificate' | 'crl') =>
    async (request: Request): Promise<Reply> => {
      const record = await authority.record();
      const modified = new Date(record.updated_at).toUTCString();
      const isCurrent = Date.parse(modified) <= Date.parse(request.header('if-modified-since') ?? '');
      const headers = { 'Last-Modified': modified };
      return { status: isCurrent ? 304 : 200, type: TEXT_TYPE, headers, body: isCurrent ? '' : record[part] };
    };

  async function certificate(_request: Request, key: string): Promise<Reply> {
    const body = await authority.certificateOf(nameIn(key));
    if (!body) throw new HttpError(404, `'${key}' has no signed certificate`, 'RESOURCE_NOT_FOUND');
    return { type: TEXT_TYPE, body };
  }

  async function submit(request: Request, key: string): Promise<Reply> {
    await authority.submit(nameIn(key), request.text());
    log.info('Accepted a certificate request', { certname: key });
    return { type: TEXT_TYPE, body: '' };
  }

  return createHandler(
    [
      { method: 'GET', path: `${PREFIX}/certificate/ca`, answer: published('certificate') },
      { method: 'GET', path: `${PREFIX}/certificate_revocation_list/ca`, answer: published('crl') },
      { method: 'GET', path: `${PREFIX}/certificate/`, answer: certificate },
      { method: 'PUT', path: `${PREFIX}/certificate_request/`, answer: submit },
    ],
    log,
  );
}
