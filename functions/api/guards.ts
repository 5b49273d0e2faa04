import { createHash, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { ProxyEvent, Request } from '../http/request.ts';
import { ApiError } from './errors.ts';

/** Gives the caller's name for the log, or throws. No guard looks at a client certificate: every node has one. */
export type Guard = (request: Request, event: ProxyEvent) => string;

const signedEvent = z.object({ requestContext: z.object({ identity: z.object({ userArn: z.string().min(1) }) }) });

/** API Gateway has checked the signature and the policy. A door that was set up without IAM names no caller. */
export const iamGuard: Guard = (_request, event) => {
  const caller = signedEvent.safeParse(event).data?.requestContext.identity.userArn;
  if (caller === undefined) throw new ApiError('unauthorized', 'The request was not signed by an IAM caller');
  return caller;
};

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Digests have one length, so not even the token's shows in the time that a refusal takes. */
export function isSameSecret(given: string, known: string): boolean {
  return timingSafeEqual(digest(given), digest(known));
}

export function tokenGuard(token: string): Guard {
  return (request) => {
    const given = /^Bearer (\S+)$/i.exec(request.header('authorization') ?? '')?.[1];
    if (given !== undefined && isSameSecret(given, token)) return 'api-token';
    const fault = given === undefined ? 'The request has no token' : 'The token is wrong';
    const message = `${fault}; the right one is in the file api-token in the server's state folder`;
    throw new ApiError('unauthorized', message, { 'WWW-Authenticate': 'Bearer' });
  };
}
