import type { Proc } from '../core/proc.ts';
import type { Value } from '../../../values/value.ts';
import type { Frame } from './run.ts';

/** What a method is called with. `first` and `second` are `nil` where there are fewer arguments. */
export interface Call<Block = Proc | undefined> {
  readonly args: readonly Value[];
  readonly first: Value;
  readonly second: Value;
  readonly block: Block;
  /** The caller's. */
  readonly frame: Frame;
}

export function makeCall(frame: Frame, args: readonly Value[], block?: Proc): Call {
  return { args, first: args[0] ?? null, second: args[1] ?? null, block, frame };
}

/** It may use the block only if its key says that there is one. */
export type Method<Self> = (self: Self, call: Call<Proc>) => Value;

/**
 * Each key lists the forms that a method serves: `'size/0 length/0'`. After the slash comes the number of arguments,
 * or `*` for any, and then `&` if the call has a block. Every form that is not listed is left to the VM.
 */
export type Methods<Self> = Readonly<Record<string, Method<Self>>>;

export type AnyMethod = (self: Value, call: Call) => Value;

const tables: MethodTable<never>[] = [];
let knownNames: Set<string> | undefined;

const nameOf = (form: string): string => form.slice(0, form.lastIndexOf('/'));

/** The methods of one class. They are gathered on first use, so tables may refer to one another. */
export class MethodTable<Self> {
  private gathered: Map<string, unknown> | undefined;
  private gatheredNames: Set<string> | undefined;

  /** A method of a later group hides one of an earlier group. */
  constructor(private readonly groups: () => readonly Methods<Self>[]) {
    tables.push(this);
  }

  find(name: string, count: number, hasBlock: boolean): AnyMethod | undefined {
    const suffix = hasBlock ? '&' : '';
    const method = this.forms.get(`${name}/${count}${suffix}`) ?? this.forms.get(`${name}/*${suffix}`);
    // The caller chose this table by the receiver's class, and the key by whether there is a block.
    return method as AnyMethod | undefined;
  }

  get names(): ReadonlySet<string> {
    return (this.gatheredNames ??= new Set(Array.from(this.forms.keys(), nameOf)));
  }

  private get forms(): Map<string, unknown> {
    if (!this.gathered) {
      this.gathered = new Map();
      for (const group of this.groups()) {
        for (const [key, method] of Object.entries(group)) {
          for (const form of key.split(' ')) this.gathered.set(form, method);
        }
      }
    }
    return this.gathered;
  }
}

/** Whether any class has a method of this name. */
export function isKnownMethod(name: string): boolean {
  return (knownNames ??= new Set(tables.flatMap((table) => [...table.names]))).has(name);
}

/** The same methods, for a receiver that first has to be turned into theirs. */
export function through<Self, Inner>(methods: Methods<Inner>, convert: (self: Self) => Inner): Methods<Self> {
  return wrapEach(methods, (method) => (self, call) => method(convert(self), call));
}

export function wrapEach<Self, Inner>(
  methods: Methods<Inner>,
  wrap: (method: Method<Inner>, key: string) => Method<Self>,
): Methods<Self> {
  return Object.fromEntries(Object.entries(methods).map(([key, method]) => [key, wrap(method, key)]));
}
