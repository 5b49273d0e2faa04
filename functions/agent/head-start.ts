import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { JobResult } from '../../shared/worker/protocol.ts';

/** All that a compile takes from storage, with the classification as JSON text. */
export interface Assignment {
  readonly environment: string;
  readonly codeId: string;
  readonly classes: string | undefined;
  readonly parameters: string;
}

type Compile = (assignment: Assignment) => Promise<JobResult>;

const ENTRY_BYTES = 500;

/**
 * Reading a node's classification takes about as long as a small compile, and nearly always gives what it gave last
 * time. So the compile starts on that guess, and its result is used only if the read then agrees.
 */
export class HeadStart {
  private readonly codeIds = new LRUCache<string, string>({ max: 1000 });
  private readonly nodes = new LRUCache<string, Assignment>({
    maxSize: 16 << 20,
    sizeCalculation: ({ classes = '', parameters }) => ENTRY_BYTES + classes.length + parameters.length,
  });

  /** Gives the function to call with what was really read. */
  begin(certname: string, requested: string, compile: Compile): Compile {
    const last = this.nodes.get(certname);
    // Another node may have met a deploy since this one last asked.
    const codeId = last?.environment === requested ? this.codeIds.get(requested) : undefined;
    const guess = last && codeId !== undefined ? { ...last, codeId } : undefined;
    const early = guess && compile(guess);
    early?.catch(() => undefined);
    this.nodes.delete(certname);
    return (actual) => {
      this.nodes.set(certname, actual);
      this.codeIds.set(actual.environment, actual.codeId);
      return early && isDeepStrictEqual(guess, actual) ? early : compile(actual);
    };
  }
}
