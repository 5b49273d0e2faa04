import { favourColdStart } from '../../shared/run/threads/v8-flags.ts';
import { CompilerPool } from '../../shared/run/threads/pool.ts';

favourColdStart();
const sidecar = process.env.STRINGLESS_SIDECAR_FUNCTION ? (await import('../sidecar.ts')).stageSidecar() : undefined;

// The compiler's thread starts first, and loads while this one loads the rest, which then checks these variables.
const compiler = new CompilerPool({
  file: new URL('worker.js', import.meta.url),
  warmsUp: true,
  sidecar,
  limits: {
    seconds: Number(process.env.STRINGLESS_TIME_LIMIT),
    // The other half is for code, the Ruby VM and this thread, none of which is on the compiler's heap.
    heapMb: Math.floor(Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) / 2),
  },
});

export const handler = (await import('./aws.ts')).createAwsHandler(compiler, sidecar);
