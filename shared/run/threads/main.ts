import { parentPort, workerData } from 'node:worker_threads';
import { PuppetError, toFailure } from '../../base/errors.ts';
import { startClock } from '../../base/limits.ts';
import { showRubyCallIn } from '../../compiler/ruby/activity.ts';
import { StoredDataError } from '../../storage/errors.ts';
import { TASKS } from '../tasks/index.ts';
import { abandoned, type Failed, type TaskMessage, type WorkerData, type WorkerMessage } from './protocol.ts';
import { allocateYoung, withoutWasmTiers } from './v8-flags.ts';

// Standard output carries catalogs, so nothing stray may reach it.
console.log = console.error;

const { seconds, warmsUp, rubyCall } = workerData as WorkerData;
showRubyCallIn(rubyCall);
allocateYoung();

function failure(error: unknown): Failed {
  if (error instanceof PuppetError) return { ok: false, error: toFailure(error), logs: [] };
  if (error instanceof StoredDataError) return abandoned('internal', error.message);
  const trace = error instanceof Error && error.stack ? error.stack : String(error);
  return abandoned(
    'internal',
    `A fault in Stringless: ${trace.replaceAll(/file:[^\s)]*\//g, '').replaceAll(/\n\s+/g, ' ')}`,
  );
}

async function answer({ task, input, since }: TaskMessage): Promise<void> {
  startClock(seconds, since);
  const result: object = await TASKS[task]()
    .then(({ run }) => run(input as never))
    .catch(failure);
  const moved =
    'catalog' in result && result.catalog instanceof Uint8Array ? [result.catalog.buffer as ArrayBuffer] : [];
  parentPort?.postMessage({ kind: 'result', result } satisfies WorkerMessage, moved);
}

if (warmsUp) withoutWasmTiers((await import('./warm-up.ts')).warmUp);
parentPort?.on('message', (message: TaskMessage) => void answer(message));
