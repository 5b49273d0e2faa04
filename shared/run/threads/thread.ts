import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { tookTooLong } from '../../base/limits.ts';
import { describeRubyCall, newRubyCallBuffer } from '../../compiler/ruby/activity.ts';
import {
  abandoned,
  type EarlyResult,
  type Services,
  type TaskMessage,
  type ThreadOptions,
  type WorkerData,
  type WorkerMessage,
} from './protocol.ts';

export interface Limits {
  readonly seconds: number;
  readonly heapMb: number;
  /** For work that holds more than one catalog at a time. */
  readonly nurseryMb?: number;
}

export const UNWANTED = 'The compile was stopped because nobody waits for it any more';

/** Hears of a task while it runs. */
export interface Progress {
  handedOver(result: EarlyResult): void;
  asks(service: keyof Services): void;
}

interface Running {
  readonly progress: Progress | undefined;
  readonly resolve: (result: object) => void;
  readonly reject: (error: unknown) => void;
  readonly timer: NodeJS.Timeout;
}

/** For the thread to notice by itself that its time is up, which lets it say where it was. */
const GRACE_MS = 1000;
/** A new thread takes about this long to get its caches back, so a task that nobody wants may first try to end. */
const UNWANTED_MS = 1000;
const STACK_MB = 64;
// A compile's garbage dies young, so a roomy nursery saves most collections. One twice this size only costs memory.
const NURSERY_MB = 48;

/** Credentials are in the process's environment, and a compile has no use for them. */
function threadEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('STRINGLESS_')));
}

/** Small buffers share theirs with others, and are copied. */
function memoryOf(packs: Map<string, Uint8Array>): ArrayBuffer[] {
  return [...packs.values()]
    .filter(({ length }) => length > Buffer.poolSize)
    .map(({ buffer }) => buffer as ArrayBuffer);
}

/** The parent's handle on one worker thread, which runs a task at a time. */
export class Thread {
  alive = true;
  private readonly worker: Worker;
  private readonly answers: MessagePort;
  private readonly answered = new Int32Array(new SharedArrayBuffer(4));
  private readonly rubyCall = newRubyCallBuffer();
  private running: Running | undefined;
  /** The answers that were begun before their questions came. */
  private readonly ahead = new Map<string, Promise<unknown>>();

  constructor(
    file: URL,
    private readonly limits: Limits,
    private readonly services: Partial<Services>,
    options: ThreadOptions,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.answers = port1;
    this.worker = new Worker(file, {
      workerData: {
        answers: port2,
        answered: this.answered,
        seconds: limits.seconds,
        rubyCall: this.rubyCall,
        ...options,
      } satisfies WorkerData,
      transferList: [port2],
      env: threadEnvironment(),
      execArgv: process.execArgv.filter((flag) => /^--(cpu-prof|heap-prof)/.test(flag)),
      resourceLimits: {
        stackSizeMb: STACK_MB,
        maxOldGenerationSizeMb: limits.heapMb,
        maxYoungGenerationSizeMb: limits.nurseryMb ?? NURSERY_MB,
      },
    });
    this.worker.on('message', (message: WorkerMessage) => {
      if (message.kind === 'result') this.finish()?.resolve(message.result);
      else if (message.kind === 'early') this.running?.progress?.handedOver(message.result);
      else if (message.kind === 'ahead') void this.begin(message.service, message.args);
      else void this.answer(message.service, message.args);
    });
    this.worker.on('error', (error: NodeJS.ErrnoException) =>
      error.code === 'ERR_WORKER_OUT_OF_MEMORY'
        ? this.abandon(
            'unsupported',
            `The compile was stopped because it needed more than ${limits.heapMb} MB of memory`,
          )
        : this.abandon('internal', `The compiler stopped: ${error.message}`),
    );
    this.worker.on('exit', () => this.abandon('internal', 'The compiler stopped'));
    this.worker.unref();
  }

  /** Rejects only if a service does. */
  run(message: TaskMessage, progress?: Progress): Promise<object> {
    const { seconds } = this.limits;
    return new Promise((resolve, reject) => {
      const overrun = (): void => this.abandon('unsupported', tookTooLong(seconds) + describeRubyCall(this.rubyCall));
      this.running = { progress, resolve, reject, timer: setTimeout(overrun, seconds * 1000 + GRACE_MS) };
      this.worker.postMessage({ ...message, since: Date.now() } satisfies TaskMessage);
    });
  }

  /** Starts on a question that the present task, or else the next, will ask. */
  begin(name: keyof Services, args: unknown[]): Promise<unknown> {
    const key = JSON.stringify([name, args]);
    const answer = this.ahead.get(key) ?? this.call(name, args);
    answer.catch(() => undefined);
    this.ahead.set(key, answer);
    return answer;
  }

  /** Ends the present task soon, with the thread if need be. */
  giveUp(): void {
    const { running } = this;
    if (running)
      setTimeout(() => this.running === running && this.abandon('unsupported', UNWANTED), UNWANTED_MS).unref();
  }

  async stop(): Promise<void> {
    this.alive = false;
    this.answers.close();
    await this.worker.terminate();
  }

  private async call(name: keyof Services, args: unknown[]): Promise<unknown> {
    const service = this.services[name] as ((...args: unknown[]) => Promise<unknown>) | undefined;
    if (!service) throw new Error(`The compiler was started without the service ${name}`);
    return service(...args);
  }

  private takeBegun(name: keyof Services, args: unknown[]): Promise<unknown> | undefined {
    if (this.ahead.size === 0) return undefined;
    const key = JSON.stringify([name, args]);
    const answer = this.ahead.get(key);
    this.ahead.delete(key);
    return answer;
  }

  private async answer(name: keyof Services, args: unknown[]): Promise<void> {
    this.running?.progress?.asks(name);
    try {
      const answer = await (this.takeBegun(name, args) ?? this.call(name, args));
      this.answers.postMessage(answer, name === 'readPacks' ? memoryOf(answer as Map<string, Uint8Array>) : []);
      Atomics.store(this.answered, 0, 1);
      Atomics.notify(this.answered, 0);
    } catch (error) {
      // Were the thread told, Ruby could rescue the fault into a different catalog, or a cache remember it.
      void this.stop();
      this.finish()?.reject(error);
    }
  }

  private abandon(...why: Parameters<typeof abandoned>): void {
    if (this.alive) void this.stop();
    this.finish()?.resolve(abandoned(...why));
  }

  private finish(): Running | undefined {
    const { running } = this;
    this.running = undefined;
    this.ahead.clear();
    clearTimeout(running?.timer);
    return running;
  }
}
