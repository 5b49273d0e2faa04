import { CompilerPool, type PoolOptions } from '../shared/worker/pool.ts';
import type { LimitOptions } from './options.ts';

export function startCompiler(limits: LimitOptions, options?: Pick<PoolOptions, 'size' | 'services'>): CompilerPool {
  return new CompilerPool({
    file: new URL('worker.js', import.meta.url),
    limits: { seconds: limits.timeLimit, heapMb: limits.memoryLimit },
    ...options,
  });
}
