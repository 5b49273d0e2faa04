import { Image } from './image.ts';
import { Machine, type Host } from './machine.ts';

/** One for a compile, and one for a resource type that is loaded in its course. */
const MAX_IDLE = 2;

/** Hands out machines whose memory is the image's, so that nothing of an earlier use is left in Ruby's heap. */
export class Pool {
  readonly image = new Image();
  private readonly idle: Machine[] = [];

  take(host: Host): Machine {
    let machine = this.idle.pop();
    if (!machine) {
      machine = new Machine(this.image.module);
      machine.growTo(this.image.index.memorySize);
    }
    let offset = 0;
    for (const [start, length] of this.image.index.ranges) {
      offset += this.image.memory.copy(machine.memory, start, offset, offset + length);
    }
    machine.attach(host);
    return machine;
  }

  giveBack(machine: Machine): void {
    machine.attach(undefined);
    // Memory cannot shrink, and the image's allocator would never use what was added.
    const grown = machine.memory.length > this.image.index.memorySize;
    if (!machine.broken && !grown && this.idle.length < MAX_IDLE) this.idle.push(machine);
  }
}

let pool: Pool | undefined;

export function machines(): Pool {
  return (pool ??= new Pool());
}
