import { availableParallelism, homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { TaskInput, TaskName } from '../run/tasks/index.ts';
import { CompilerPool, type PoolOptions } from '../run/threads/pool.ts';
import type { Progress } from '../run/threads/thread.ts';
import type { Failed, Job } from '../run/threads/protocol.ts';
import { diskCode, type DiskCodeOptions } from './disk-job.ts';
import { factsFilesAt } from './facts/node-file.ts';
import { provideFleet, type FleetOptions } from './local-fleet.ts';
import { localSidecar } from './sidecar.ts';

/** In seconds and megabytes. */
export interface LimitOptions {
  readonly timeLimit: number;
  readonly memoryLimit: number;
}

/** For a command that takes many nodes. Each thread has a heap and caches of its own, so more than 8 save little. */
export const defaultThreads = (): number => Math.min(availableParallelism(), 8);

/** Where no stage classifies, the sidecar's classifier does, for each node whose file gives no classes or parameters. */
class LocalPool extends CompilerPool {
  constructor(private readonly given: PoolOptions) {
    super(given);
  }

  override async run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    ...rest: [unwanted?: AbortSignal, progress?: Progress]
  ) {
    const { sidecar } = this.given;
    const { code, node } = input as Partial<Job>;
    if (
      sidecar?.settings.classifier === undefined ||
      code?.kind !== 'disk' ||
      !node ||
      (node.classes ?? node.parameters)
    )
      return super.run(task, input, ...rest);
    const { classifyText } = await import('../stage/classification/external.ts');
    const classified = await classifyText(sidecar, node);
    if (typeof classified !== 'string') return super.run(task, { ...input, node: classified }, ...rest);
    return { ok: false, error: { kind: 'puppet', message: classified }, logs: [] } satisfies Failed;
  }
}

/** `sidecar` is the file of its settings. With `puppetdb` or `nodes`, compiles of that code have a fleet to ask. */
export function startCompiler(
  limits: LimitOptions & DiskCodeOptions & Pick<FleetOptions, 'classification' | 'conceals' | 'deployed' | 'warn'>,
  options?: Pick<PoolOptions, 'size' | 'services' | 'cacheFolder' | 'sidecar'>,
  nurseryMb?: number,
): CompilerPool {
  // It is read only when a compile asks, but a wrong path should not wait for that.
  if (limits.puppetdb !== undefined) factsFilesAt(limits.puppetdb);
  const pool = new LocalPool({
    file: new URL('worker.js', import.meta.url),
    limits: { seconds: limits.timeLimit, heapMb: limits.memoryLimit, nurseryMb },
    cacheFolder: cacheFolder('compile'),
    sidecar: limits.sidecar === undefined ? undefined : localSidecar(limits.sidecar),
    ...options,
  });
  const path = limits.puppetdb ?? limits.nodes;
  if (path !== undefined) {
    const alone = { ...limits, puppetdb: undefined, nodes: undefined };
    provideFleet(pool, { ...limits, path, code: () => diskCode(limits) }, () => startCompiler(alone));
  }
  return pool;
}

/**
 * Where commands keep derived data, unless `STRINGLESS_CACHE` is `off`. What `deploy` takes from here reaches agents,
 * so it shares nothing with the commands that compile code under review.
 */
export function cacheFolder(use: 'compile' | 'deploy'): string | undefined {
  const { STRINGLESS_CACHE: chosen, XDG_CACHE_HOME: caches } = process.env;
  if (chosen) return chosen === 'off' ? undefined : resolve(chosen, use);
  try {
    const folder = join(caches || join(homedir(), '.cache'), 'stringless', use);
    return isAbsolute(folder) ? folder : undefined;
  } catch {
    // A container's user may have no home.
    return undefined;
  }
}
