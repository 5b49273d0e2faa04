import { parentPort } from 'node:worker_threads';
import type { Job, WorkerMessage } from './protocol.ts';
import { runJob } from './run-job.ts';

// Standard output carries catalogs, so nothing stray may reach it.
console.log = console.error;

parentPort?.on('message', (job: Job) => {
  const result = runJob(job);
  parentPort?.postMessage({ kind: 'result', result } satisfies WorkerMessage, result.ok ? [result.catalog.buffer] : []);
});
