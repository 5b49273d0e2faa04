import { Writable } from 'node:stream';
import type { StreamingHandler } from '../http/handler.ts';
import type { GatewayContext, ProxyEvent } from '../http/request.ts';

export interface Prelude {
  readonly statusCode: number;
  readonly headers?: Record<string, string>;
}

/** A streamed reply is a JSON prelude, these bytes, and the body. */
const DELIMITER = Buffer.alloc(8);
const MAX_PRELUDE_BYTES = 16 * 1024;
const MAX_BODY_BYTES = 200 * 1024 * 1024;

/** Defines the global that Lambda's Node.js runtime gives to handlers. Call it before creating one. */
export function installLambdaRuntime(): void {
  Object.assign(globalThis, {
    awslambda: {
      streamifyResponse: (handler: StreamingHandler) => handler,
      HttpResponseStream: {
        from(stream: Writable, prelude: Prelude): Writable {
          stream.write(Buffer.concat([Buffer.from(JSON.stringify(prelude)), DELIMITER]));
          return stream;
        },
      },
    },
  });
}

/** Runs a handler, and writes the reply's body to the stream that `begin` gives for its prelude. */
export async function invoke(
  handler: StreamingHandler,
  event: ProxyEvent,
  begin: (prelude: Prelude) => Writable,
  context: GatewayContext = {},
): Promise<void> {
  let head = Buffer.alloc(0);
  let body: Writable | undefined;
  let size = 0;
  const stream = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!body) {
        head = Buffer.concat([head, chunk]);
        const end = head.indexOf(DELIMITER);
        if (end < 0) return done(head.length > MAX_PRELUDE_BYTES ? new Error('The reply has no prelude') : null);
        body = begin(JSON.parse(head.toString('utf8', 0, end)));
        body.once('close', () => stream.writableEnded || stream.destroy());
        chunk = head.subarray(end + DELIMITER.length);
      }
      if ((size += chunk.length) > MAX_BODY_BYTES) done(new Error('The reply is larger than Lambda can stream'));
      else if (body.destroyed) stream.destroy();
      else if (chunk.length === 0 || body.write(chunk)) done();
      else body.once('drain', done);
    },
    final(done) {
      body?.end();
      // The work after the reply would keep the core from a client or a proxy on this machine.
      setTimeout(done, 1);
    },
  });
  await handler(event, stream, context);
  if (!body) throw new Error('The function did not reply');
}
