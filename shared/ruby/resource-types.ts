import { randomBytes } from 'node:crypto';
import { CORE_TYPES } from '../catalog/core-types.ts';
import type { NativeType } from '../catalog/resource-type.ts';
import type { Environment } from '../code/environment.ts';
import { Memo } from '../code/memo.ts';
import { bytesToString } from '../values/bytes.ts';
import type { Value } from '../values/value.ts';
import { Session } from './bridge/session.ts';
import { text } from './bridge/wire.ts';
import { answerAnywhere, libraryFolders } from './host/code.ts';
import { usage } from './usage.ts';

const recorded = new Memo<NativeType | undefined>(5000);

/** What the file of a resource type declares; absent if it declares no type of that name. */
export function loadRubyType(environment: Environment, name: string, path: string): NativeType | undefined {
  const type = environment.files.memoize(recorded, `${libraryFolders(environment).join(':')}:${path}`, () =>
    record(environment, name, path),
  );
  if (!type || type.attributes.includes('provider') || !hasProvider(environment, name)) return type;
  return { ...type, attributes: [...type.attributes, 'provider'] };
}

/** Runs the file on a machine of its own, so that the result owes nothing to a compile that is under way. */
function record(environment: Environment, name: string, path: string): NativeType | undefined {
  usage.types++;
  const session = new Session({
    files: environment.files,
    outside: { now: () => BigInt(Date.now()) * 1_000_000n, randomBytes },
    isFrozen: () => false,
    answer: (operation, args) => answer(environment, operation, args),
  });
  try {
    return (JSON.parse(text(session.request('describe_type', [name, path]))) as NativeType | null) ?? undefined;
  } finally {
    session.close();
  }
}

function answer(environment: Environment, operation: string, args: readonly Value[]): Value {
  switch (operation) {
    case 'core_type':
      return JSON.stringify(CORE_TYPES.get(text(args[0])) ?? null);
    // Bytecode would keep the memo from learning which files were read.
    case 'bytecode':
    case 'keep_bytecode':
    case 'log':
    case 'warn_once':
    case 'core_changed':
      return null;
    default:
      return answerAnywhere(environment, operation, args);
  }
}

/** Any module may bring a provider. One for the Resource API is a plain class, and adds no parameter. */
function hasProvider(environment: Environment, name: string): boolean {
  const { files } = environment;
  return libraryFolders(environment).some((library) => {
    const folder = `${library}/puppet/provider/${name}`;
    return files.list(folder)?.some((file) => {
      const bytes = file.endsWith('.rb') ? files.read(`${folder}/${file}`) : undefined;
      return bytes !== undefined && /^[^#\n]*\bprovide\b[ (]+[:'"\w]|\.provide\($/m.test(bytesToString(bytes));
    });
  });
}
