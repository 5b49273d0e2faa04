import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { Services, WorkerData, WorkerMessage } from './protocol.ts';

/** Calls a service on the parent thread, and blocks this one until it answers. */
export function askParent<Name extends keyof Services>(
  service: Name,
  ...args: Parameters<Services[Name]>
): Awaited<ReturnType<Services[Name]>> {
  const { answers, answered } = workerData as WorkerData;
  Atomics.store(answered, 0, 0);
  parentPort?.postMessage({ kind: 'question', service, args } satisfies WorkerMessage);
  // The notification for the last answer can arrive late, so the flag decides.
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  return receiveMessageOnPort(answers)?.message;
}
