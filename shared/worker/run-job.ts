import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { DiskFiles } from '../code/disk-files.ts';
import { Environment } from '../code/environment.ts';
import { OutsideError } from '../code/version/tree.ts';
import { compile, describeFailure, type CompileResult } from '../compile.ts';
import { PuppetError } from '../errors.ts';
import type { ClassifiedNode, Outside } from '../evaluation/context.ts';
import { parseExports } from '../exports/exported-resource.ts';
import { sourcedFilesOf, type SourcedFile } from '../file-server/sourced-files.ts';
import { StoredDataError } from '../storage/errors.ts';
import { Source } from '../syntax/source.ts';
import { Hash } from '../values/hash.ts';
import { parseJson } from '../values/json.ts';
import { isArray, type Value } from '../values/value.ts';
import { openDeployed } from './deployed-code.ts';
import { askParent } from './parent.ts';
import { abandoned, type DeployedCode, type DiskCode, type Job, type JobResult, type NodeText } from './protocol.ts';

const encoder = new TextEncoder();

// Whoever made the job has limited the nesting.
const parse = (text: string | undefined): Value =>
  text === undefined ? null : parseJson(new Source(undefined, text), Infinity);
const asHash = (value: Value | undefined): Hash => (value instanceof Hash ? value : new Hash());

function readNode(node: NodeText): ClassifiedNode {
  const classes = parse(node.classes);
  return {
    certname: node.certname,
    facts: asHash(asHash(parse(node.facts)).get('values')),
    trustedExtensions: asHash(parse(node.trustedExtensions)),
    classes: classes instanceof Hash || isArray(classes) ? classes : [],
    parameters: asHash(parse(node.parameters)),
    serverFacts: asHash(parse(node.serverFacts)),
    variables: node.variables === undefined ? undefined : asHash(parse(node.variables)),
  };
}

function outside(readKey: Outside['readKey']): Outside {
  return {
    now: () => BigInt(Date.now()) * 1_000_000n,
    randomBytes,
    readKey,
    resolve: (name, type) => askParent('resolve', name, type),
  };
}

/** A public key is part of the code. A private one never is. */
function readDeployedKey({ files, directory }: Environment, written: string): Uint8Array | undefined {
  const path = posix.resolve(directory, written);
  try {
    return files.read(path) ?? askParent('readKey', path);
  } catch (error) {
    if (error instanceof OutsideError) return askParent('readKey', path);
    throw error;
  }
}

function toResult(result: CompileResult, sourcedFiles: readonly SourcedFile[] = []): JobResult {
  return result.ok ? { ...result, catalog: encoder.encode(result.catalog), sourcedFiles } : result;
}

function compileDeployed(code: DeployedCode, node: ClassifiedNode): JobResult {
  const environment = openDeployed(code);
  const world: Outside = {
    ...outside((path) => readDeployedKey(environment, path)),
    exportedResources: (type) => parseExports(askParent('readExports', type)),
  };
  let sourcedFiles: SourcedFile[] = [];
  const result = compile(environment, node, world, {
    codeId: code.codeId,
    // No program can run here, and the code id says what a `config_version` script is written to say.
    version: environment.configVersion ? code.codeId : undefined,
    inspect(catalog) {
      if (code.isStatic && environment.staticCatalogs) sourcedFiles = sourcedFilesOf(catalog);
    },
  });
  return toResult(result, sourcedFiles);
}

function compileOnDisk(code: DiskCode, node: ClassifiedNode): JobResult {
  const files = new DiskFiles();
  const world = outside((path) => files.read(posix.resolve(path)) ?? files.read(posix.resolve(code.directory, path)));
  return toResult(compile(new Environment({ ...code, files }), node, world));
}

export function runJob({ code, node }: Job): JobResult {
  try {
    return code.kind === 'disk' ? compileOnDisk(code, readNode(node)) : compileDeployed(code, readNode(node));
  } catch (error) {
    if (error instanceof PuppetError) return { ok: false, error: describeFailure(error), logs: [] };
    if (error instanceof StoredDataError) return abandoned(error.message);
    const trace = error instanceof Error && error.stack ? error.stack : String(error);
    return abandoned(`A fault in Stringless: ${trace.replaceAll(/file:[^\s)]*\//g, '').replaceAll(/\n\s+/g, ' ')}`);
  }
}
